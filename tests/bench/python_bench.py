"""Times whole runs through Python against kiln-cli, in alternating rounds. Run it with PYTHONPATH=build/python."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kiln

CLI = Path(__file__).resolve().parents[2] / "build/bin/kiln-cli"
ITERATIONS = {"checkerboard": 200, "life": 6000, "linoss": 800}
ROUNDS = 5


def seconds_of(train):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        train(folder)
        return time.perf_counter() - start


def compare(preset):
    settings = {"train.iterations": ITERATIONS[preset], "train.stop_when_solved": False}
    sets = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    script = f"import kiln, sys; kiln.train({preset!r}, {settings}, device='cpu', out=sys.argv[1])"

    def program(*words):
        return lambda folder: subprocess.run([*words, folder], check=True, capture_output=True)

    def call(**options):
        return lambda folder: kiln.train(preset, settings, device="cpu", out=folder, **options)

    ways = {
        "kiln-cli": program(CLI, "train", preset, *sets, "--device", "cpu", "--out"),
        "call": call(),
        "with a callback": call(callback=lambda now: False),
        "whole program": program(sys.executable, "-c", script),
    }
    rounds = [{name: seconds_of(train) for name, train in ways.items()} for _ in range(ROUNDS)]
    print(f"{preset}: kiln-cli {statistics.median(times['kiln-cli'] for times in rounds):.2f} s")
    for name in list(ways)[1:]:
        ratios = [times[name] / times["kiln-cli"] for times in rounds]
        print(f"  {name}: {statistics.median(ratios):.3f}x, from {min(ratios):.3f} to {max(ratios):.3f}")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ITERATIONS:
        compare(chosen)
