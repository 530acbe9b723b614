import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import SOURCE, cli, layouts_of

import kiln

GALLERY = SOURCE / "resources/gallery"
AUTOMATON = SOURCE / "tests/fixtures/format-1/automaton"


@pytest.mark.parametrize("soft", [False, True])
def test_a_simulation_equals_the_command_lines(soft):
    model = kiln.load(AUTOMATON)
    start = np.random.default_rng(0).integers(0, 2, (2, 5, 7, model.channels))
    np.save("start.npy", start)
    options = ["--steps", 3, "--size", "9x6", "--seed", 4] + ["--soft"] * soft
    cli("simulate", AUTOMATON, "--start", "start.npy", *options, "--out", "theirs.npy")
    theirs = np.load("theirs.npy")
    for form in (start, start == 1, start.astype("f2"), *layouts_of(start), "start.npy"):
        ours = model.simulate(form, steps=3, soft=soft, size=(9, 6), seed=4)
        assert ours.shape == (2, 6, 9, model.channels) and ours.dtype == theirs.dtype and ours.flags.writeable
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name, colours", [("owl", 3), ("toadstool", 4)])
def test_a_picture_is_that_of_the_png(name, colours):
    model = kiln.load(GALLERY / f"{name}.safetensors")
    state = model.simulate(out="ours.png")
    cli("simulate", GALLERY / f"{name}.safetensors", "--out", "theirs.png")
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes()
    picture = model.picture(state)
    assert picture.shape == (*state.shape[:2], colours) and picture.min() >= 0 and picture.max() <= 1
    pillow = pytest.importorskip("PIL.Image")
    np.testing.assert_allclose(255 * picture, np.asarray(pillow.open("theirs.png")), atol=0.51)
    batch = model.picture([np.zeros_like(state), state])
    np.testing.assert_array_equal(batch[1], picture)


def test_a_pillow_image_gives_its_colours_and_not_its_palettes_numbers():
    pillow = pytest.importorskip("PIL.Image")
    file = SOURCE / "resources/targets/owl_32.png"
    image = pillow.open(file).convert("RGBA").quantize()
    image.save("indexed.png")
    ours = kiln.train("logic_picture", {"task.target": image, "train.iterations": 1})
    theirs = kiln.train("logic_picture", {"task.target": "indexed.png", "train.iterations": 1})
    assert ours.model.metadata["palette"] == theirs.model.metadata["palette"]
    assert ours.metrics["loss"] == theirs.metrics["loss"]


def test_each_export_equals_the_command_lines(ring_run):
    Path("ours").mkdir()
    assert ring_run.model.formats == ["c", "verilog", "blif", "dot", "golly", "html"]
    for format in ("c", "verilog", "blif", "dot", "html"):
        ring_run.model.export(format.upper(), "ours/ring.out", needed=True)
        cli("export", ring_run.folder, "--format", format, "--needed", "--out", "ring.out")
        assert Path("ours/ring.out").read_bytes() == Path("ring.out").read_bytes()


def test_a_page_can_hold_its_runs_examples():
    run = kiln.train("linoss", {"train.iterations": 1})
    Path("ours").mkdir()
    run.model.export("html", "ours/page.html", examples=True)
    cli("export", run.folder, "--format", "html", "--examples", "--out", "page.html")
    assert Path("ours/page.html").read_bytes() == Path("page.html").read_bytes()


def test_a_model_outlives_its_folder(spiral_run):
    shutil.copytree(spiral_run.folder, "copy")
    model = kiln.open_run("copy").model
    shutil.rmtree("copy")
    model.save("saved.safetensors")
    assert Path("saved.safetensors").read_bytes() == (spiral_run.folder / "model.safetensors").read_bytes()
    points = np.random.default_rng(0).normal(size=(20, 2))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(points), spiral_run.model.predict(points))


def test_a_runs_files_are_not_replaced(ring_run):
    for write in (ring_run.model.save, lambda path: ring_run.model.export("c", path)):
        with pytest.raises(kiln.InputError, match="is a file of a run"):
            write(ring_run.folder / "checkpoint.safetensors")


@pytest.mark.parametrize("names", [[3, -1, 10], [0.5, 1.0, 2.0], ["b", "a", "1"], ["01", "2", "3"]])
def test_labels_come_back_as_they_were_given(names):
    places = np.arange(60) % 3
    x = np.eye(3)[places]
    y = np.array(names)[places]
    settings = {"data.train": x, "data.train_labels": y, "data.goal": "classify", "train.iterations": 50}
    model = kiln.train("network", settings).model
    assert model.predict(x).dtype == y.dtype
    np.testing.assert_array_equal(model.predict(x), y)
    probabilities = model.predict_proba(x)
    assert set(probabilities) == set(names) and probabilities[names[1]][1] > 0.5
    np.testing.assert_allclose(sum(probabilities.values()), 1, rtol=1e-6)
    table = model.predict_table(x)
    np.testing.assert_allclose(table[f"p_{names[0]}"], probabilities[names[0]], rtol=1e-5)
    np.testing.assert_array_equal(table["prediction"], y)


def test_a_forecast_equals_the_command_lines():
    series = pd.Series(np.sin(np.arange(200) / 3), pd.date_range("2024-01-01", periods=200), name="level")
    series.to_csv("series.csv", index_label="time")
    run = kiln.train("forecast", {"data.train": series, "train.iterations": 3})
    cli("predict", run.folder, "series.csv", "--out", "theirs.csv")
    theirs = pd.read_csv("theirs.csv", float_precision="round_trip")
    np.testing.assert_array_equal(np.float32(run.model.predict(series)), np.float32(theirs.filter(like="prediction")))
    pd.testing.assert_frame_equal(pd.DataFrame(run.model.predict_table(series)), theirs)


def test_a_spectrum_equals_the_command_lines():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(101, 2)), columns=["left", "right"])
    frame.to_csv("frame.csv", index=False)
    cli("spectrum", "frame.csv", "--column", "left", "--rate", 8000, "--window", "hann", "--out", "theirs.csv")
    theirs = np.genfromtxt("theirs.csv", delimiter=",", names=True)
    for form, column in ((frame, "left"), (frame.to_numpy(), 1), (frame.left, None), ("frame.csv", "left")):
        ours = kiln.spectrum(form, column=column, rate=8000, window="hann", out="ours.csv")
        np.testing.assert_array_equal(ours.amplitude, np.float32(theirs["amplitude"]))
        np.testing.assert_allclose(ours.frequency, theirs["frequency"], rtol=1e-11)
        assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()
