import numbers
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kiln import _notebook
from kiln._columns import numbers_of
from kiln._errors import InputError
from kiln._library import Array, Message, log
from kiln._progress import ProgressBar
from kiln._request import PathLike, Request, Settings, flattened, is_path, path_text, setting_text
from kiln._run import Run, open_run


class Sweep:
    """A folder of runs, one for each variant and seed."""

    folder: Path
    table: dict[str, Array]
    """The columns of table.csv, with a row for each variant."""

    def __init__(self, folder: Path, content: Message) -> None:
        headings = content.texts("heading")
        cells = content.texts("cell")
        columns = {heading: cells[place:: len(headings)] for place, heading in enumerate(headings)}
        self.folder = folder
        self.table = {name: np.array(own) if name == "variant" else numbers_of(own) for name, own in columns.items()}
        self._text = content.text()
        keys = zip(content.texts("variant"), map(int, content.texts("seed")))
        self._folders = dict(zip(keys, content.paths("folder")))

    @cached_property
    def runs(self) -> dict[tuple[str, int], Run]:
        """By variant and seed."""
        return {key: open_run(folder) for key, folder in self._folders.items()}

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return _notebook.table_html(self.table)


def _seeds_text(seeds: object) -> str:
    if isinstance(seeds, str):
        return seeds
    if isinstance(seeds, range) and seeds.step == 1 and seeds:
        return f"{seeds.start}..{seeds.stop - 1}"
    if not isinstance(seeds, Iterable):
        raise InputError(f"seeds: must be a list of them, such as range(1, 17), not {type(seeds).__name__}")
    return ",".join(str(seed) if isinstance(seed, numbers.Integral) else repr(seed) for seed in seeds)


def sweep(
    experiment: PathLike,
    settings: Settings | None = None,
    *,
    seeds: Iterable[int] | str,
    out: PathLike,
    vary: Mapping[str, Iterable[Any]] | None = None,
    jobs: int | None = None,
    progress: bool = True,
    device: str = "auto",
    threads: int | None = None,
) -> Sweep:
    """Trains each seed with each combination of the values in `vary`, `jobs` runs at a time.

    After Ctrl-C or a failure, the same call finishes what is missing.
    """
    bar = ProgressBar(progress)

    def listen(message: Message) -> bool:
        if message.kind != "sentence":
            return log(message)
        bar.announce(message.text())
        return False

    with Request(device, threads) as request:
        request.add_path("source", experiment)
        request.add_path("out", out)
        request.add(seeds=_seeds_text(seeds), jobs=jobs)
        request.add_settings(settings)
        for key, values in flattened(vary).items():
            if is_path(values) or not isinstance(values, Iterable):
                raise InputError(f"vary: {key} needs a list of values")
            request.add(vary=key)
            for value in values:
                request.add_text(f"vary:{key}", setting_text(key, value))
        return Sweep(Path(path_text("out", out)).absolute(), request.send("sweep", listen))
