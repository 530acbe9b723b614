import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import numpy as np
import pytest

import kiln

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KILN_BUILD", SOURCE / "build"))
RING = abs(np.hypot(*np.mgrid[-10:10, -10:10]) - 7) < 2
ENDLESS = {"train.iterations": 100_000_000, "train.stop_when_solved": False}


def cli(*arguments, status=0):
    result = subprocess.run([BUILD / "bin/kiln-cli", *map(str, arguments)], capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result


def sets(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def python(script, **options):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def results_of(folder):
    """All that must repeat, bit for bit."""
    rows = [line.split(",") for line in Path(folder, "metrics.csv").read_text().splitlines()]
    assert rows[0][1] == "seconds" and len(rows) > 1
    return [row[:1] + row[2:] for row in rows], Path(folder, "model.safetensors").read_bytes()


def layouts_of(array):
    """The same values, in other orders and strides."""
    spaced = np.zeros([2 * size for size in array.shape], array.dtype)[(slice(None, None, 2),) * array.ndim]
    spaced[...] = array
    return [np.asfortranarray(array), spaced, array[::-1].copy()[::-1], array.astype(array.dtype.newbyteorder())]


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test has a working folder, and must leave no temporary file."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield
    assert not list(temporary.iterdir())


@pytest.fixture(scope="session")
def ring_run(tmp_path_factory):
    settings = {"task.target": RING, "task.behaviour": "stay"}
    return kiln.train("logic_picture", settings, out=tmp_path_factory.mktemp("ring"), seed=3)


@pytest.fixture(scope="session")
def spiral_run(tmp_path_factory):
    return kiln.train("network", {"train.iterations": 100}, out=tmp_path_factory.mktemp("spirals"))
