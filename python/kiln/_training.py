import array
import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kiln._errors import InputError
from kiln._library import Message, log
from kiln._progress import ProgressBar
from kiln._request import PathLike, Request, Settings
from kiln._run import Run


@dataclass(frozen=True)
class Progress:
    """What a callback is told after each iteration."""

    iteration: int
    iterations: int
    """The most that the run will take."""
    loss: float
    metrics: dict[str, float]
    """The values of metrics.csv that this iteration measured."""


Callback = Callable[[Progress], object]


class _Listener:
    def __init__(self, progress: bool, callback: Callback | None) -> None:
        self.bar = ProgressBar(progress)
        self.notes: list[str] = []
        self.folder = Path()
        self.columns: list[str] = []
        self._iterations = 0
        self._level = logging.WARNING if progress else logging.INFO
        self._callback = callback

    def __call__(self, message: Message) -> bool:
        match message.kind:
            case "iteration":
                return self._ask_callback(array.array("d", message.content("row")))
            case "progress":
                self.bar.update(message.text())
            case "event":
                self.bar.announce(message.text())
            case "planned":
                self.folder = message.paths("folder")[0]
                self._iterations = int(message.text("iterations"))
            case "started":
                self.columns = message.texts("column")
            case _:
                self.notes += message.texts("text") if message.kind == "note" else []
                log(message, self._level)
        return False

    def _ask_callback(self, row: "array.array[float]") -> bool:
        values = dict(zip(self.columns, row))
        measured = {name: value for name, value in values.items() if value == value}
        progress = Progress(int(values["iteration"]), self._iterations, values["loss"], measured)
        return bool(self._callback and self._callback(progress))


def _supervise(command: str, request: Request, progress: bool, callback: Callback | None) -> Run:
    if callback is not None and not callable(callback):
        raise InputError(f"callback: must be a function, not {type(callback).__name__}")
    request.add_flags(watch=callback is not None)
    listener = _Listener(progress, callback)
    try:
        run = Run(request.send(command, listener), listener.notes)
    except KeyboardInterrupt as interrupt:
        if listener.columns:
            interrupt.add_note(f"The run has a checkpoint. Continue it with kiln.resume({str(listener.folder)!r})")
        raise
    finally:
        listener.bar.finish()
    if run.status == "diverged":
        warnings.warn(f"the run diverged: {run.error}", RuntimeWarning, stacklevel=3)
    return run


def train(
    experiment: PathLike,
    settings: Settings | None = None,
    *,
    out: PathLike | None = None,
    seed: int | None = None,
    progress: bool = True,
    callback: Callback | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Run:
    """Trains a preset or an experiment file into a new or empty folder; by default a new one in runs/.

    `settings` holds the keys of an experiment, and one that names a file also takes an array or a frame.
    `callback` is called after each iteration, and stops the run there by returning true. That, an exception in it and
    Ctrl-C all leave a checkpoint.
    """
    with Request(device, threads) as request:
        request.add_path("source", experiment)
        request.add_out(out)
        request.add(seed=seed)
        request.add_settings(settings)
        return _supervise("train", request, progress, callback)


def resume(
    run: PathLike,
    settings: Settings | None = None,
    *,
    progress: bool = True,
    callback: Callback | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Run:
    """Continues a run from its checkpoint. Only live settings can change, and the place of data that has moved."""
    with Request(device, threads) as request:
        request.add_path("source", run)
        request.add_settings(settings)
        return _supervise("resume", request, progress, callback)


def fork(
    run: PathLike,
    settings: Settings | None = None,
    *,
    out: PathLike | None = None,
    progress: bool = True,
    callback: Callback | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Run:
    """Starts a new run from another's checkpoint. Any setting can change but the model's."""
    with Request(device, threads) as request:
        request.add_path("source", run)
        request.add_out(out)
        request.add_settings(settings)
        return _supervise("fork", request, progress, callback)
