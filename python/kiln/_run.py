import json
from functools import cached_property
from pathlib import Path

from kiln import _notebook
from kiln._errors import InputError
from kiln._library import Array, Message
from kiln._model import Model
from kiln._request import PathLike, Request


class Run:
    """A run folder as it was when it was read. It stands for that folder wherever a path is taken."""

    folder: Path
    status: str
    """One of running, solved, finished, interrupted, diverged and failed."""
    iterations: int
    seconds: float
    device: str
    error: str
    """Why it diverged or failed."""
    mended_gates: int
    """0 if the best model is as trained."""
    best: dict[str, float]
    """What was measured on the best model."""
    metrics: dict[str, Array]
    """The columns of metrics.csv, with NaN where nothing was measured."""
    events: list[tuple[int, str]]
    """Restarts, mendings and changes of settings, each with its iteration."""
    notes: list[str]
    """How the input was read, if this call trained the run."""

    def __init__(self, content: Message, notes: list[str]) -> None:
        summary = json.loads(content.text("summary"))
        self.folder = content.paths("folder")[0]
        self.status = summary["status"]
        self.iterations = summary["iterations"]
        self.seconds = summary["seconds"]
        self.device = summary["device"]
        self.error = summary.get("error", "")
        self.mended_gates = summary["mended_gates"]
        self.best = summary.get("best", {})
        self.metrics = dict(zip(content.texts("column"), content.array("metrics")))
        self.metrics["iteration"] = self.metrics["iteration"].astype(int)
        events = map(json.loads, content.content("events").splitlines())
        self.events = [(event["iteration"], event["text"]) for event in events]
        self.notes = notes
        self._model = content.content("content") if "content" in content else None

    @cached_property
    def model(self) -> Model:
        """The best model."""
        if self._model is None:
            raise InputError(f"{self.folder}: has no model.safetensors")
        return Model(self._model, self.folder / "model.safetensors")

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<kiln.Run {self._headline()}>"

    def _headline(self) -> str:
        mending = f", mended with {self.mended_gates} gates" if self.mended_gates else ""
        return f"{self.status} after {self.iterations} iterations in {self.seconds:.3g} s{mending}: {self.folder}"

    def _repr_html_(self) -> str:
        return _notebook.run_html(self._headline(), self.error, self.metrics, self.best)


def open_run(folder: PathLike) -> Run:
    """Reads a run folder, also while another program trains in it."""
    with Request() as request:
        request.add_path("source", folder)
        return Run(request.send("open_run"), [])
