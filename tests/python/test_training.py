import multiprocessing
import os
import pty
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import ENDLESS, RING, SOURCE, cli, python, results_of, sets

import kiln


@pytest.mark.parametrize("preset", ["life", "logic_picture", "linoss", "forecast", "logic_network", "neural_picture"])
def test_a_run_equals_the_command_lines(preset):
    settings = {"train.iterations": 2 if preset == "neural_picture" else 12}
    if preset == "neural_picture":
        settings |= {"task.width": 16, "task.height": 16, "model.hidden": 16}
    run = kiln.train(preset, settings, out="ours", seed=5, device="cpu", threads=2)
    cli("train", preset, *sets(settings), "--out", "theirs", "--seed", 5, "--device", "cpu", "--threads", 2)
    assert results_of(run) == results_of("theirs")
    table = np.genfromtxt("theirs/metrics.csv", delimiter=",", names=True)
    assert tuple(run.metrics) == table.dtype.names
    for name in set(run.metrics) - {"seconds"}:
        np.testing.assert_array_equal(run.metrics[name], table[name])


def test_the_device_that_is_asked_for_trains():
    devices = kiln.devices()
    if "vulkan:0" not in devices:
        pytest.skip("there is no Vulkan device")
    run = kiln.train("network", {"train.iterations": 1, "model.layers": ""}, device="vulkan:0")
    assert run.device == devices["vulkan:0"]


def test_a_picture_stays(ring_run):
    assert ring_run.status == "solved" and ring_run.mended_gates == 0 and ring_run.best["wrong"] == 0
    np.testing.assert_array_equal(ring_run.model.picture(ring_run.model.simulate(steps=2000)), RING)


def test_settings_take_pythons_types():
    Path("own.toml").write_text('[task]\nkind = "life"\n[model]\nchannels = 1\n')
    settings = {
        "name": '"Tom" & "Jerry"',
        "model": {"perceive": (8, 4, 2, 1), "update": np.array([16, 8, 4, 2, 1]), "kernels": np.int8(16)},
        "train": {"iterations": 1e1, "rate": np.float32(0.25), "harden": np.bool_(False)},
    }
    run = kiln.train(Path("own.toml"), settings)
    lines = (run.folder / "experiment.toml").read_text().splitlines()
    assert {"update = [16, 8, 4, 2, 1]", "rate = 0.25", "harden = false"} <= set(lines)
    assert r'name = "\"Tom\" & \"Jerry\""' in lines
    assert run.iterations == 10 and run.folder.parent == Path("runs").absolute()


def test_a_callback_stops_the_run_at_its_iteration_and_a_resume_is_exact():
    seen = []
    settings = {"train.iterations": 60}
    run = kiln.train("network", settings, out="parts", callback=lambda now: seen.append(now) or now.iteration == 17)
    assert (run.status, run.iterations) == ("interrupted", 17)
    assert [now.iteration for now in seen] == list(range(1, 18)) and seen[0].iterations == 60
    np.testing.assert_array_equal(np.float32([now.loss for now in seen]), np.float32(run.metrics["loss"]))
    assert "test_accuracy" in seen[0].metrics and "test_accuracy" not in seen[1].metrics

    resumed = kiln.resume(run, callback=seen.append)
    assert resumed.status == "finished" and [now.iteration for now in seen] == list(range(1, 61))
    assert results_of(resumed) == results_of(kiln.train("network", settings, out="whole"))
    assert len(run.metrics["loss"]) == 17


def test_an_exception_in_a_callback_leaves_a_checkpoint():
    with pytest.raises(ZeroDivisionError):
        kiln.train("network", out="run", callback=lambda now: 1 / (5 - now.iteration) > 1)
    assert kiln.open_run("run").iterations == 5
    assert kiln.resume("run", {"train.iterations": 8}).events[0][0] == 5


def test_a_fork_equals_the_command_lines(spiral_run):
    settings = {"train.iterations": 110, "train.batch": 8}
    cli("fork", spiral_run.folder, *sets(settings), "--out", "theirs")
    assert results_of(kiln.fork(spiral_run, settings)) == results_of("theirs")


def wait_for_iterations(folder):
    deadline = time.monotonic() + 120
    while not Path(folder, "summary.json").exists() or kiln.open_run(folder).iterations == 0:
        assert time.monotonic() < deadline
        time.sleep(0.02)


TAKING_CTRL_C = "import kiln, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "


def test_ctrl_c_leaves_a_checkpoint():
    child = python(TAKING_CTRL_C + f"kiln.train('network', {ENDLESS}, out='run')")
    wait_for_iterations("run")
    child.send_signal(signal.SIGINT)
    errors = child.communicate(timeout=120)[1]
    assert "KeyboardInterrupt" in errors and "kiln.resume('run')" in errors
    assert '"interrupted"' in Path("run/summary.json").read_text()
    reached = kiln.open_run("run").iterations
    assert kiln.resume("run", {"train.iterations": reached + 1}).events[0][0] == reached


def test_ctrl_c_ends_a_sweep():
    child = python(TAKING_CTRL_C + f"kiln.sweep('network', {ENDLESS}, seeds=[1], out='sweep')")
    wait_for_iterations("sweep/spirals/seed-1")
    child.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in child.communicate(timeout=120)[1]
    assert '"interrupted"' in Path("sweep/spirals/seed-1/summary.json").read_text()


@pytest.mark.parametrize("name", ["owl", "toadstool"])
def test_a_signal_ends_a_simulation(name):
    def ring(*_):
        raise TimeoutError

    model = kiln.load(SOURCE / f"resources/gallery/{name}.safetensors")
    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(TimeoutError):
        model.simulate(steps=10**9, device="cpu")
    signal.signal(signal.SIGALRM, before)


def test_the_interpreter_can_exit_while_a_daemon_thread_trains():
    child = python(
        f"""
        import kiln, sys, threading
        train = lambda: kiln.train('network', {ENDLESS}, out='run', progress=False)
        threading.Thread(target=train, daemon=True).start()
        sys.stdin.read()
        """,
        stdin=subprocess.PIPE,
    )
    wait_for_iterations("run")
    assert child.communicate("", timeout=120) == ("", "") and child.returncode == 0
    assert '"interrupted"' in Path("run/summary.json").read_text()


def test_other_threads_go_on():
    """The run cannot end until another thread has read it twice while it trains."""

    def watch():
        wait_for_iterations("run")
        first = kiln.open_run("run")
        while kiln.open_run("run").iterations == first.iterations:
            time.sleep(0.02)
        statuses.append(first.status)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)

    statuses = []
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Thread(target=watch, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        kiln.train("network", ENDLESS, out="run")
    signal.signal(signal.SIGUSR1, before)
    assert statuses == ["running"]


def train_briefly(folder):
    return kiln.train("linoss", {"train.iterations": 10}, out=folder, threads=1, progress=False)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forked_processes_train_alike():
    wanted = results_of(train_briefly("alone"))
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(train_briefly, "abc"))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        runs += pool.map(train_briefly, "de")
    assert all(results_of(run) == wanted for run in runs)


def test_the_callers_arithmetic_keeps_its_denormals():
    kiln.train("network", {"train.iterations": 2})
    assert np.float32(1e-38) / np.float32(100) > 0


def test_progress_can_be_hidden(capfd, caplog):
    kiln.train("network", {"train.iterations": 5})
    assert "5/5  loss" in capfd.readouterr().err and "note: the task is to predict" in caplog.text
    caplog.clear()
    run = kiln.train("network", {"train.iterations": 5}, progress=False)
    assert capfd.readouterr() == ("", "") and not caplog.text
    assert run.notes[0].startswith("the task is to predict")


def test_a_terminal_has_one_line_redrawn(monkeypatch):
    reader, writer = pty.openpty()
    with open(writer, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        kiln.train("network", {"train.iterations": 3}, callback=lambda now: time.sleep(0.11))
        terminal.write("end")
    text = b""
    while not text.endswith(b"end"):
        text += os.read(reader, 4096)
    os.close(reader)
    assert text.count(b"\r[") >= 3 and text.count(b"\n") == 1


def test_a_run_that_diverges_warns():
    settings = {"train.rate": 1000, "model.layers": ["linear 64"] * 12}
    with pytest.warns(RuntimeWarning, match="diverged"):
        run = kiln.train("network", settings)
    assert run.status == "diverged" and "finite" in run.error and "finite" in run._repr_html_()


def test_a_run_that_loses_its_folder_fails():
    with pytest.raises(kiln.Error) as caught:
        kiln.train("network", {"train.iterations": 1000}, out="run", callback=lambda now: shutil.rmtree("run", True))
    assert not isinstance(caught.value, kiln.InputError)


def test_a_large_array_stays_with_its_run():
    series = np.zeros((16, 2**19 + 8, 1))
    series[1::2] = 1
    settings = {"data.train": series, "data.train_labels": np.arange(16) % 2, "model.layers": "linear 1"}
    run = kiln.train("network", settings | {"train.iterations": 1, "train.batch": 1})
    assert (run.folder / "data.train.npy").stat().st_size > 64 << 20
    shutil.move(run.folder, "moved")
    assert kiln.resume("moved", {"train.iterations": 2}).iterations == 2
    shutil.rmtree("moved")


def test_a_sweep_equals_the_command_lines():
    settings = {"train.iterations": 10}
    sweep = kiln.sweep("network", settings, seeds=range(1, 3), vary={"train.rate": [0.01, 0.1]}, out="ours")
    cli("sweep", "network", *sets(settings), "--seeds", "1..2", "--vary", "train.rate=0.01,0.1", "--out", "theirs")
    assert list(sweep.table["variant"]) == ["train.rate=0.01", "train.rate=0.1"] and list(sweep.table["runs"]) == [2, 2]
    theirs = np.genfromtxt("theirs/table.csv", delimiter=",", names=True)
    np.testing.assert_array_equal(sweep.table["test_accuracy"], theirs["test_accuracy"])
    assert len(sweep.runs) == 4
    for run in sweep.runs.values():
        assert results_of(run) == results_of("theirs" / run.folder.relative_to(sweep.folder))


def test_a_sweep_takes_arrays_and_commas_and_adds_what_is_missing(capfd):
    x = np.random.default_rng(0).normal(size=(60, 2))
    settings = {"data.train": x, "data.train_labels": x[:, 0] > 0, "train.iterations": 3}
    vary = {"model.layers": ["linear 4, relu"]}
    kiln.sweep("network", settings, seeds=[4], vary=vary, out="sweep", progress=False)
    sweep = kiln.sweep("network", settings, seeds=np.array([4, 7]), vary=vary, out="sweep")
    assert list(sweep.runs) == [("model.layers=linear 4, relu", 4), ("model.layers=linear 4, relu", 7)]
    assert capfd.readouterr().err.startswith("[1/1] model.layers=linear 4, relu, seed 7: finished")


def test_a_folder_may_have_any_name():
    name = os.fsdecode(b"caf\xe9 \xe2\x82\xac")
    run = kiln.train("network", {"train.iterations": 2}, out=name)
    assert run.folder.name == name and kiln.load(run).metadata["model"] == "network"


def test_runs_of_the_first_release_open():
    for name in ("automaton", "linoss", "network", "mended"):
        run = kiln.open_run(SOURCE / "tests/fixtures/format-1" / name)
        assert len(run.metrics["loss"]) == run.iterations > 0 and run.model.formats
        assert (run.mended_gates > 0) == (name == "mended")
