from html.parser import HTMLParser
from pathlib import Path

import numpy as np

import kiln


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.by_tag = {}
        self.texts = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.by_tag.setdefault(tag, []).append(dict(attributes))

    def handle_data(self, text):
        self.texts.append(text)


def test_a_run_shows_its_curves():
    run = kiln.train("network", {"train.iterations": 2000}, out="<b>run")
    run.metrics["loss"][1234] = 50
    shown = Elements(run._repr_html_())
    assert "b" not in shown.by_tag and "finished after 2000 iterations" in shown.texts[0]
    assert {"loss (log scale)", "validation_accuracy", "test_accuracy"} <= set(shown.texts)
    points = np.array([point.split(",") for point in shown.by_tag["polyline"][0]["points"].split()], float)
    across = (points[:, 0] - points[:, 0].min()) / np.ptp(points[:, 0])
    assert len(points) < 1000 and round(across[points[:, 1].argmin()], 2) == 0.62


def test_an_automaton_plays_in_its_page(ring_run):
    (frame,) = Elements(ring_run.model._repr_html_()).by_tag["iframe"]
    page = Path(ring_run.folder.name + ".html")
    ring_run.model.export("html", page)
    assert frame["srcdoc"] == page.read_text() and frame["sandbox"] == "allow-scripts"


def test_a_model_without_a_page_shows_as_text(spiral_run):
    assert spiral_run.model._repr_html_() is None and repr(spiral_run.model).startswith("<kiln.Model network from")


def test_a_sweep_shows_its_table():
    sweep = kiln.sweep("network", {"train.iterations": 1, "name": "<i>"}, seeds="1..2", out="sweep")
    shown = Elements(sweep._repr_html_())
    assert len(shown.by_tag["tr"]) == 2 and {"variant", "<i>", "2"} <= set(shown.texts)
