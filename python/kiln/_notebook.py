"""HTML for notebooks. It needs no script or library of the notebook's, and takes its colour of text."""

import math
from html import escape

import numpy as np

from kiln._library import Array

_COLOURS = ("#2f7ed8", "#e07b20", "#2e9e5b", "#c44fa0", "#8a6fd1", "#b0952b")
_WIDTH = 330
_HEIGHT = 150
_LEFT = 62
_TOP = 8
_LINE = 16


def _thinned(x: Array, y: Array) -> tuple[Array, Array]:
    """Keeps the least and the greatest value of each pixel's stretch, so that no spike is lost."""
    if len(x) <= 2 * _WIDTH:
        return x, y
    kept = {0, len(x) - 1}
    for stretch in np.array_split(np.arange(len(x)), _WIDTH):
        kept.update((stretch[y[stretch].argmin()], stretch[y[stretch].argmax()]))
    return x[sorted(kept)], y[sorted(kept)]


def _text(x: float, y: float, text: str, anchor: str = "start", colour: str = "currentColor") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def _chart(iterations: Array, curves: dict[str, Array]) -> str:
    values = np.concatenate([curve[np.isfinite(curve)] for curve in curves.values()])
    is_logarithmic = values.min() > 0 and values.max() > 30 * values.min()
    low, high = (math.log(value) if is_logarithmic else float(value) for value in (values.min(), values.max()))
    low, high = (low, high) if high > low else (low - 1, high + 1)
    last = int(iterations[-1])
    bottom = _TOP + _HEIGHT
    parts = []
    for share in (0, 0.5, 1):
        tick = low + share * (high - low)
        level = bottom - share * _HEIGHT
        parts.append(f'<path d="M{_LEFT} {level}h{_WIDTH}" stroke="currentColor" opacity="0.2"/>')
        parts.append(_text(_LEFT - 4, level + 4, f"{math.exp(tick) if is_logarithmic else tick:.3g}", "end"))
    parts.append(_text(_LEFT, bottom + _LINE, "0"))
    parts.append(_text(_LEFT + _WIDTH / 2, bottom + _LINE, "iteration", "middle"))
    parts.append(_text(_LEFT + _WIDTH, bottom + _LINE, str(last), "end"))
    for number, (name, curve) in enumerate(curves.items()):
        x, y = _thinned(iterations[np.isfinite(curve)], curve[np.isfinite(curve)])
        across = _LEFT + _WIDTH * x / last
        down = bottom - _HEIGHT * ((np.log(y) if is_logarithmic else y) - low) / (high - low)
        points = [f"{a:.1f},{b:.1f}" for a, b in zip(across, down)]
        colour = _COLOURS[number % len(_COLOURS)]
        # The first point is doubled, so that a lone one shows as a dot.
        parts.append(
            f'<polyline points="{points[0]} {" ".join(points)}" fill="none" stroke="{colour}" stroke-linecap="round" '
            f'stroke-linejoin="round" stroke-width="{1.5 if len(points) > 1 else 5}"/>'
        )
        label = name + (" (log scale)" if is_logarithmic else "")
        parts.append(_text(_LEFT, bottom + _LINE * (number + 2), label, colour=colour))
    height = bottom + _LINE * (len(curves) + 2)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _WIDTH + 10}" height="{height}" font-size="11" '
        f'role="img" aria-label="{escape(", ".join(curves))}" style="vertical-align:top">{"".join(parts)}</svg>'
    )


def _charts(metrics: dict[str, Array]) -> str:
    """Columns that end in the same word share a chart, as loss and test_loss do. Constants have none."""
    groups: dict[str, dict[str, Array]] = {}
    for name, curve in metrics.items():
        measured = curve[np.isfinite(curve)]
        if name not in ("iteration", "seconds") and measured.size and (name == "loss" or np.ptp(measured) > 0):
            groups.setdefault(name.split("_")[-1], {})[name] = curve
    return "".join(_chart(metrics["iteration"], curves) for curves in groups.values())


def run_html(headline: str, error: str, metrics: dict[str, Array], best: dict[str, float]) -> str:
    scores = ", ".join(f"{name} {value:.4g}" for name, value in best.items())
    lines = [headline, error, scores and f"The best model has {scores}."]
    return f"<div>{''.join(f'<p>{escape(line)}</p>' for line in lines if line)}{_charts(metrics)}</div>"


def table_html(columns: dict[str, Array]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "" if math.isnan(value) else f"{value:g}"
        return escape(str(value))

    rows = ["".join(f"<th>{escape(name)}</th>" for name in columns)]
    rows += ["".join(f"<td>{cell(value)}</td>" for value in row) for row in zip(*columns.values())]
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def page_html(page: str) -> str:
    """The page is kept apart from the notebook, whose data it cannot reach."""
    return (
        f'<iframe srcdoc="{escape(page)}" sandbox="allow-scripts" title="The model" '
        'style="width:100%;height:800px;border:0"></iframe>'
    )
