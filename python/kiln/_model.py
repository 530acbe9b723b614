import csv
import io
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kiln import _notebook
from kiln._arrays import plain_array, table_or_array
from kiln._columns import labels_of, numbers_of
from kiln._errors import InputError
from kiln._library import Array, Message
from kiln._request import PathLike, Request, Settings, path_text


class Model:
    """A trained model, held in memory. It never changes, so threads can share it, and it pickles."""

    def __init__(self, content: bytes, source: Path | None) -> None:
        self._content = content
        self._source = source

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes, Path | None]]:
        return Model, (self._content, self._source)

    @property
    def metadata(self) -> dict[str, str]:
        """That of its file. The entry "model" names the family."""
        return dict(zip(self._facts.texts("key"), self._facts.texts("value")))

    @property
    def formats(self) -> list[str]:
        """Those that it exports to."""
        return self._facts.texts("format")

    @property
    def channels(self) -> int | None:
        """The values in a cell of an automaton, and None for any other model."""
        return int(self._facts.text("channels")) if "channels" in self._facts else None

    def simulate(
        self,
        start: Any = None,
        steps: int | None = None,
        *,
        soft: bool = False,
        size: tuple[int, int] | None = None,
        seed: int = 1,
        out: PathLike | None = None,
        device: str = "auto",
        threads: int | None = None,
    ) -> Array:
        """Runs an automaton, and returns its last state: bytes from a hard circuit, and otherwise floats.

        `start` is [height, width, channels], a batch of those, or a file; by default it is that of training, as are the
        steps. `size` centres it on a larger grid of (width, height). `out` also writes a .npy, .png, .rle or .cells
        file, or every state as a .gif.
        """
        with self._request(device, threads) as request:
            if start is not None:
                request.add_input("start", start, plain_array)
            request.add(steps=steps, seed=seed, size=None if size is None else _size_text(size))
            request.add_flags(soft=soft)
            request.add_out(out)
            return request.send("simulate").array("state")

    def picture(self, state: Any) -> Array:
        """How a state or a batch of them looks, from 0 to 1: grey, or with a last axis of RGB or RGBA."""
        with self._request() as request:
            request.add_input("state", state, plain_array)
            return request.send("picture").array("picture")

    def predict(
        self,
        data: Any,
        settings: Settings | None = None,
        *,
        out: PathLike | None = None,
        device: str = "auto",
        threads: int | None = None,
    ) -> Array:
        """The label or the value of each case; for a forecast of several steps, [windows, steps].

        `data` is an array, a frame or a path, and `settings` overrules how it is read. `out` also writes a CSV file.
        """
        return _predictions_in(self._answers(data, settings, device, threads, out=out))

    def predict_proba(
        self, data: Any, settings: Settings | None = None, *, device: str = "auto", threads: int | None = None
    ) -> dict[Any, Array]:
        """For each class, its probability in each case."""
        answers = self._answers(data, settings, device, threads)
        if "class" not in answers:
            raise InputError("this model estimates numbers, so it has no probabilities")
        return dict(zip(labels_of(answers.texts("class")).tolist(), answers.array("probabilities").T))

    def predict_table(
        self, data: Any, settings: Settings | None = None, *, device: str = "auto", threads: int | None = None
    ) -> dict[str, Array]:
        """The columns that `kiln-cli predict` writes, which for a log or a forecast also say where each window lies."""
        answers = self._answers(data, settings, device, threads, with_table=True)
        table = {}
        for name, *cells in zip(*csv.reader(io.StringIO(answers.text("table"), newline=""))):
            if name == "prediction" and "class" in answers:
                table[name] = _predictions_in(answers)
            else:
                table[name] = np.array(cells) if name in ("time", "after_time", "file", "group") else numbers_of(cells)
        return table

    def export(self, format: str, path: PathLike, *, needed: bool = False, examples: bool = False) -> None:
        """Writes the model in one of its `formats`.

        `needed` leaves out the channels that never affect the picture. `examples` puts a few cases of the run's data
        into the page of LinOSS or of a classifier.
        """
        with self._request() as request:
            request.add(format=format)
            request.add_path("out", path)
            request.add_flags(needed=needed, examples=examples)
            request.send("export")

    def save(self, path: PathLike) -> None:
        """Writes a model file, which `load`, kiln-cli and the window open."""
        with self._request() as request:
            request.add_path("out", path)
            request.send("save")

    def __repr__(self) -> str:
        return f"<kiln.Model {self.metadata['model']}{f' from {self._source}' if self._source else ''}>"

    def _repr_html_(self) -> str | None:
        return _notebook.page_html(self._page) if "html" in self.formats else None

    @cached_property
    def _page(self) -> str:
        source = self._source or Path("model")
        with self._request() as request:
            request.add(format="html", name=source.parent.name if source.name == "model.safetensors" else source.stem)
            return request.send("export").text()

    @cached_property
    def _facts(self) -> Message:
        with self._request() as request:
            return request.send("describe")

    def _request(self, device: str | None = None, threads: int | None = None) -> Request:
        request = Request(device, threads)
        request.add_content(self._content)
        request.add(model=self._source)
        return request

    def _answers(
        self,
        data: Any,
        settings: Settings | None,
        device: str,
        threads: int | None,
        out: PathLike | None = None,
        with_table: bool = False,
    ) -> Message:
        with self._request(device, threads) as request:
            request.add_input("data", data, table_or_array)
            request.add_settings(settings)
            request.add_out(out)
            request.add_flags(table=with_table)
            return request.send("predict")


def _size_text(size: object) -> str:
    if not isinstance(size, (tuple, list)) or len(size) != 2:
        raise InputError(f"size: must be (width, height), not {size!r}")
    return f"{size[0]}x{size[1]}"


def _predictions_in(answers: Message) -> Array:
    if "class" not in answers:
        return answers.array("values")
    return np.take(labels_of(answers.texts("class")), answers.array("place").astype(int))


def load(path: PathLike) -> Model:
    """Reads a model file, the best model of a run folder, or a Logicars circuit."""
    with Request() as request:
        request.add_path("model", path)
        return Model(request.send("load").content("content"), Path(path_text("path", path)).absolute())
