"""Gives types to the text that the engine writes."""

from collections.abc import Sequence

import numpy as np

from kiln._library import Array


def _spells(text: str, kind: type[int] | type[float]) -> bool:
    try:
        return str(kind(text)) == text and abs(kind(text)) < 2**63
    except ValueError:
        return False


def labels_of(texts: Sequence[str]) -> Array:
    """Numbers where those keep every label's spelling, and otherwise words."""
    if all(_spells(text, int) for text in texts):
        return np.array([int(text) for text in texts])
    if all(_spells(text, int) or _spells(text, float) for text in texts):
        return np.array([float(text) for text in texts])
    return np.array(texts)


def numbers_of(cells: Sequence[str]) -> Array:
    """An empty cell is NaN."""
    if all(_spells(cell, int) for cell in cells):
        return np.array([int(cell) for cell in cells])
    return np.array([float(cell or "nan") for cell in cells])
