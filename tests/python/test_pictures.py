"""Classifiers of pictures, from arrays."""

import numpy as np

import kiln


def test_an_array_of_pictures_trains_and_predicts(tmp_path):
    random = np.random.default_rng(0)
    labels = np.array(["left", "right"] * 60)
    pictures = random.random((120, 8, 10)) * 0.2
    pictures[::2, 2:6, 2] = 1
    pictures[1::2, 2:6, 7] = 1
    settings = {"data.train": pictures, "data.train_labels": labels, "model.layers": "wired 80, groupsum 4"}
    run = kiln.train("mnist", settings | {"train.iterations": 150}, out=tmp_path / "run", device="cpu")
    as_bytes = np.asfortranarray(np.round(255 * pictures).astype(np.uint8))
    assert run.model.predict(as_bytes, device="cpu").tolist() == labels.tolist()
    run.model.export("verilog", tmp_path / "sides.v")
    assert "pictures from the data" in (tmp_path / "sides.v").read_text()
