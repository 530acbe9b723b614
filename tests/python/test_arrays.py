import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from conftest import RING, cli, layouts_of, results_of, sets

import kiln

NUMBER_TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g", "O"]


def write_png(name, rgba):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = struct.pack(">IIBBBBB", rgba.shape[1], rgba.shape[0], 8, 6, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rgba))
    Path(name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b""))


def trained(preset, settings):
    return results_of(kiln.train(preset, {"train.iterations": 2} | settings, progress=False))


def test_a_mask_is_read_alike_in_any_type_and_layout():
    mask = RING & (np.arange(20) > 4)
    mask[:3] = False
    write_png("mask.png", np.dstack([255 * mask] * 3 + [np.full(mask.shape, 255)]).astype("u1"))
    wanted = trained("logic_picture", {"task.target": "mask.png"})
    forms = [mask.astype(kind) for kind in NUMBER_TYPES] + layouts_of(mask.astype("f4"))
    forms += [mask.tolist(), 255 * mask, 255.0 * mask, mask[..., None], mask * np.uint16(65535), pd.DataFrame(mask)]
    for form in forms:
        assert trained("logic_picture", {"task.target": form}) == wanted


@pytest.mark.parametrize("preset", ["logic_picture", "neural_picture"])
def test_a_colour_array_equals_its_png(preset):
    rgba = np.random.default_rng(0).integers(0, 256, (6, 9, 4), "u1")
    write_png("picture.png", rgba)
    small = {"task.width": 12, "task.height": 12, "train.iterations": 1}
    wanted = trained(preset, small | {"task.target": Path("picture.png")})
    for form in (rgba, rgba / 255):
        assert trained(preset, small | {"task.target": form}) == wanted


def test_a_table_is_read_alike_in_any_type_and_layout():
    x = np.random.default_rng(0).integers(0, 2, (40, 5))
    y = x[:, 0] ^ x[:, 3]
    np.save("x.npy", x)
    np.save("y.npy", y)
    files = {"data.train": "x.npy", "data.train_labels": "y.npy", "train.iterations": 2}
    cli("train", "network", *sets(files), "--out", "theirs")
    forms = [x.astype(kind) for kind in NUMBER_TYPES] + layouts_of(x) + [x.tolist(), scipy.sparse.csr_matrix(x)]
    for form in forms:
        assert trained("network", {"data.train": form, "data.train_labels": y}) == results_of("theirs")
    for form in (y.tolist(), y == 1, y[:, None], np.eye(2)[y], pd.Series(y), pd.DataFrame({"y": y}), pd.Categorical(y)):
        assert trained("network", {"data.train": x, "data.train_labels": form}) == results_of("theirs")


def test_a_film_teaches_a_rule():
    film = np.load(Path(kiln.__file__).parent / "share/kiln/resources/examples/drift.npy")
    assert trained("examples", {"task.starts": np.asfortranarray(film, "f8")}) == trained("examples", {})


def test_masked_values_are_gaps():
    values = np.arange(16) % 5
    hidden = np.arange(16) == 6
    wanted = kiln.spectrum(np.where(hidden, np.nan, values)).amplitude
    np.testing.assert_array_equal(kiln.spectrum(np.ma.array(values + 99 * hidden, mask=hidden)).amplitude, wanted)


@pytest.fixture
def fruit():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "mass": random.normal(150, 30, 80).round(2),
            "shape": random.choice(["round", "long, thin", None], 80),
            "seeds": pd.array(random.integers(0, 5, 80), dtype="Int64"),
        },
        index=random.permutation(80),
    )
    frame.loc[3, "seeds"] = pd.NA
    return frame.assign(kind=np.where(frame.mass > 150, "apple", "=plum"))


def schema_of(model):
    return json.loads(model.metadata["schema"])


def test_a_frame_trains_and_predicts_as_its_csv_file(fruit):
    fruit.to_csv("fruit.csv", index=False)
    run = kiln.train("network", {"data.train": fruit, "train.iterations": 50})
    cli("train", "network", *sets({"data.train": "fruit.csv", "train.iterations": 50}), "--out", "theirs")
    assert results_of(run)[0] == results_of("theirs")[0]
    assert schema_of(run.model) == schema_of(kiln.load("theirs"))
    assert schema_of(run.model)["columns"] == ["mass", "shape", "seeds"]

    cli("predict", run.folder, "fruit.csv", "--out", "theirs.csv")
    labels = run.model.predict(fruit[["seeds", "shape", "mass"]], out="ours.csv")
    assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()
    assert set(labels) == {"apple", "=plum"}
    for form in (dict(fruit), fruit.to_records(index=False), fruit.iloc[:, :3].to_numpy(), "fruit.csv"):
        np.testing.assert_array_equal(run.model.predict(form), labels)


def test_any_column_name_is_kept():
    names = ["größe", "质量", "it's \"x\"", "a\\b\tc", "shape", "descr", "# no comment", "2024", "a\u200bb"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, len(names))), columns=names)
    model = kiln.train("network", {"data.train": frame, "data.target": "质量", "train.iterations": 1}).model
    assert schema_of(model)["columns"] == names[:1] + names[2:] and schema_of(model)["target"] == "质量"


def test_a_columns_type_decides_whether_it_holds_words():
    codes = np.arange(30) % 3
    frame = pd.DataFrame({"a": codes.astype(str), "b": pd.Categorical(codes), "c": codes.astype(object), "d": codes})
    settings = {"data.train": frame.assign(e=codes, label=codes), "data.words": ["d"], "data.ignore": ["e"]}
    model = kiln.train("network", settings | {"train.iterations": 1}).model
    assert [len(channel["words"]) for channel in schema_of(model)["channels"]] == [3, 3, 0, 3]


def test_infinity_counts_only_in_a_column_that_is_used(fruit):
    settings = {"data.train": fruit.assign(ratio=np.where(fruit.mass > 170, np.inf, 1)), "data.target": "kind"}
    with pytest.raises(kiln.InputError, match="data.train: column ratio holds infinity"):
        kiln.train("network", settings)
    assert kiln.train("network", settings | {"data.ignore": "ratio", "train.iterations": 1}).status == "finished"


@pytest.mark.parametrize(
    "index, rate",
    [
        (pd.date_range("2024-01-01", periods=200, freq="10ms"), 100),
        (pd.date_range("2024-03-30", periods=200, freq="60min", tz="Europe/Berlin"), 1 / 3600),
        (pd.period_range("2020-01", periods=200, freq="M"), 1),
        (pd.to_timedelta(5 * np.arange(200), unit="s"), 0.2),
        (pd.Index(np.arange(200) * 7), 1),
    ],
)
def test_an_index_of_times_gives_the_rate(index, rate):
    frequency, amplitude = kiln.spectrum(pd.Series(np.sin(np.arange(200) * np.pi / 5), index))
    assert frequency[amplitude.argmax()] == pytest.approx(rate / 10) and amplitude.max() == pytest.approx(1)
