"""Times whole runs through Python against kiln-cli, in alternating rounds. Run it with PYTHONPATH=build/python."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kiln

CLI = Path(__file__).resolve().parents[2] / "build/bin/kiln-cli"
ITERATIONS = {"checkerboard": 25, "life": 1500, "linoss": 150}
ROUNDS = 15


def seconds_of(train):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        train(folder)
        return time.perf_counter() - start


def compare(preset):
    settings = {"train.iterations": ITERATIONS[preset], "train.stop_when_solved": False}
    sets = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    command = [CLI, "train", preset, *sets, "--device", "cpu", "--out"]

    def call(**options):
        return lambda folder: kiln.train(preset, settings, device="cpu", out=folder, **options)

    ways = {
        "kiln-cli": lambda folder: subprocess.run([*command, folder], check=True, capture_output=True),
        "kiln.train": call(),
        "with a callback": call(callback=lambda now: False),
    }
    rounds = [{name: seconds_of(train) for name, train in ways.items()} for _ in range(ROUNDS)]
    fastest = {name: min(times[name] for times in rounds) for name in ways}
    print(f"{preset}: kiln-cli takes {fastest['kiln-cli']:.2f} s at best")
    for name in list(ways)[1:]:
        ratio = statistics.median(times[name] / times["kiln-cli"] for times in rounds)
        print(f"  {name}: {ratio:.3f}x in the median, {fastest[name] / fastest['kiln-cli']:.3f}x at best")


def time_starting():
    def start(_):
        subprocess.run([sys.executable, "-c", "import kiln"], check=True)

    print(f"starting Python and importing kiln: {min(seconds_of(start) for _ in range(5)):.2f} s")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ITERATIONS:
        compare(chosen)
    time_starting()
