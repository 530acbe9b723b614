import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import SOURCE, cli, sets

import kiln


@pytest.mark.parametrize(
    "source, settings",
    [
        ("absent.toml", {}),
        ("life", {"train.rate": -1, "model.chanels": 3}),
        ("life", {"model.hidden": 3}),
        ("network", {"data.train": "absent.csv"}),
        (SOURCE / "experiments/logic_picture.toml", {"task.target": SOURCE / "README.md"}),
    ],
)
def test_the_message_is_the_command_lines(source, settings):
    with pytest.raises(kiln.InputError) as caught:
        kiln.train(source, settings, device="cpu")
    theirs = cli("train", source, *sets(settings), "--device", "cpu", status=2).stderr
    assert [f"error: {line}" for line in str(caught.value).splitlines()] == theirs.splitlines()
    assert not Path("runs").exists()


def picture(target):
    return kiln.train("logic_picture", {"task.target": target})


def table(data):
    return kiln.train("network", {"data.train": data})


REFUSALS = {
    "has the shape [3, 20, 20], but a picture is": lambda: picture(np.ones((3, 20, 20))),
    "task.target: holds the value nan": lambda: picture([[0, np.nan], [1, 1]]),
    "task.target: holds the value -1": lambda: picture([[0, -1], [1, 1]]),
    "task.target: holds the value 1.5": lambda: picture([[0, 0.5], [1.5, 1]]),
    "task.target: holds the value 300": lambda: picture([[0, 300], [1, 1]]),
    "task.target: holds the type '<c16'": lambda: picture(np.ones((4, 4), complex)),
    "data.train: has the shape [0, 3]": lambda: table(np.ones((0, 3))),
    "data.train: has records of the shape [0]": lambda: table(pd.DataFrame({"a": []})),
    "data.train: cannot be read": lambda: table([[1, 2], [3]]),
    "two columns called a": lambda: table(pd.DataFrame(np.eye(2), columns=["a", "a"])),
    "its columns must be 1-D and of one length": lambda: table({"a": [1, 2], "b": [1]}),
    "its items are sequences": lambda: table(pd.DataFrame({"a": [[1], [2]]})),
    "data.train_labels: has 2 labels for the 9 cases of data.train": lambda: kiln.train(
        "network", {"data.train": np.eye(9), "data.train_labels": [0, 1]}
    ),
    "train.rate: must be a number, text, true or false, not NoneType": lambda: kiln.train("life", {"train.rate": None}),
    "settings: must be a dict": lambda: kiln.train("life", "train.rate=1"),
    "'train.rate=1' is not a key": lambda: kiln.train("life", {"train.rate=1": 2}),
    "seed: must be a whole number from 0 to 2147483647, not 1.5": lambda: kiln.train("life", seed=1.5),
    "threads: must be a whole number from 1 to 1024, not 0": lambda: kiln.train("life", threads=0),
    "unknown device 'cuda'": lambda: kiln.train("life", device="cuda"),
    'there is a zero byte after "a"': lambda: kiln.train("life", out="a\0b"),
    "out: must not be empty": lambda: kiln.train("life", out=""),
    "callback: must be a function": lambda: kiln.train("life", callback=3),
    "is not a run folder": lambda: kiln.open_run("."),
    "is not a safetensors file": lambda: kiln.load(SOURCE / "README.md"),
    "seeds: must be a list": lambda: kiln.sweep("life", seeds=4, out="sweep"),
    "a sweep has at most 100000 runs": lambda: kiln.sweep("life", seeds=range(10**9), out="sweep"),
    "train.rate needs a list": lambda: kiln.sweep("life", seeds=[1], vary={"train.rate": 0.1}, out="sweep"),
    "train.rate has no values": lambda: kiln.sweep("life", seeds=[1], vary={"train.rate": []}, out="sweep"),
    "--window: must be one of none, hann": lambda: kiln.spectrum(np.arange(8) % 3, window="kaiser"),
    "rate: must be a number above 0, not nan": lambda: kiln.spectrum(np.arange(8) % 3, rate=np.nan),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_names_its_cause(message):
    with pytest.raises(kiln.InputError, match=re.escape(message)) as caught:
        REFUSALS[message]()
    assert "temporary" not in str(caught.value)


def test_a_model_refuses_what_it_cannot_do(ring_run, spiral_run):
    ring = ring_run.model
    spirals = spiral_run.model
    refusals = {
        "start: has the shape [4, 4], but the model needs": lambda: ring.simulate(np.eye(4)),
        "the hard circuit takes only 0 and 1": lambda: ring.simulate(np.full((4, 4, ring.channels), 0.5)),
        "steps: must be a whole number": lambda: ring.simulate(steps=-1),
        "more than a billion values": lambda: ring.simulate(size=(60000, 60000)),
        "run it with simulate": lambda: ring.predict(np.eye(4)),
        "--format: must be one of": lambda: ring.export("vhdl", "ring.vhd"),
        "this model exports as": lambda: spirals.export("verilog", "spirals.v"),
        "data: holds infinity": lambda: spirals.predict([[np.inf, 0]]),
        "cannot change in mid-run": lambda: kiln.resume(spiral_run, {"train.batch": 3}),
        "never overwrites": lambda: kiln.train("life", out=ring_run),
    }
    for message, action in refusals.items():
        with pytest.raises(kiln.InputError, match=re.escape(message)):
            action()


NONSENSE = [
    object(), len, {1: 2}, {3}, [], [[]], [None], -1, 2**80, 1j, np.nan, "\ud800", b"\xff", iter("ab"),
    np.zeros(()), np.zeros((0, 0)), np.zeros((1,) * 6), np.zeros(3, "V2"), np.zeros(2, "f8,(2,)f4"),
    np.array(["a", "b"]), np.array([1], "M8[s]"), np.full((3, 3), 1e300), pd.DataFrame(),
]  # fmt: skip


@pytest.mark.filterwarnings("ignore")
def test_nonsense_raises_only_kilns_error(ring_run, spiral_run):
    once = {"train.iterations": 1}
    uses = [
        kiln.train, kiln.load, kiln.resume, kiln.spectrum, picture, table,
        ring_run.model.simulate, ring_run.model.picture, spiral_run.model.predict, spiral_run.model.simulate,
        lambda value: ring_run.model.simulate(steps=value),
        lambda value: ring_run.model.simulate(size=value),
        lambda value: ring_run.model.export(value, "out"),
        lambda value: kiln.train("life", once | {"model.update": value}),
        lambda value: kiln.train("life", once, device=value),
        lambda value: kiln.train("examples", once | {"task.starts": value}),
        lambda value: kiln.train("network", once | {"data.train": np.eye(9), "data.train_labels": value}),
        lambda value: kiln.sweep("life", once, seeds=[value], out="sweep"),
        lambda value: kiln.LogicClassifier().fit(value, [0, 1]),
        lambda value: kiln.LogicClassifier().fit(np.eye(9), value),
        lambda value: kiln.LinOSSRegressor().fit(np.eye(9), value),
    ]  # fmt: skip
    for number, use in enumerate(uses):
        for value in NONSENSE:
            with pytest.raises(kiln.Error):
                use(value)
                pytest.fail(f"use {number} took {value!r}")


def test_a_damaged_model_is_refused(ring_run):
    content = (ring_run.folder / "model.safetensors").read_bytes()
    for damaged in (b"", content[:100], content[:-1], content[:-9] + bytes([content[-9] ^ 1]) + content[-8:]):
        Path("damaged.safetensors").write_bytes(damaged)
        with pytest.raises(kiln.InputError, match="damaged.safetensors"):
            kiln.load("damaged.safetensors")
