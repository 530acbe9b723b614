"""Turns a caller's arguments into a command's. An array goes by way of a temporary .npy file."""

import numbers
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np

from kiln import _arrays
from kiln._errors import Error, InputError
from kiln._library import Arguments, Array, Message, call, log
from kiln._machine import file_keys

PathLike = str | os.PathLike[str]
Settings = Mapping[str, Any]


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Blames an argument for whatever goes wrong in converting it."""
    try:
        yield
    except Error:
        raise
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"{name}: cannot be read: {error}") from error


def path_text(name: str, path: Any) -> str:
    if not is_path(path):
        raise InputError(f"{name}: must be a path, not {type(path).__name__}")
    if not os.fspath(path):
        raise InputError(f"{name}: must not be empty")
    return os.fsdecode(path)


def _scalar_text(name: str, value: object) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (str, numbers.Real)):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise InputError(f"{name}: must be a number, text, true or false, not {type(value).__name__}")


def setting_text(key: str, value: object) -> str:
    """As after `--set key=`."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, (list, tuple, range)):
        items = [_scalar_text(key, item) for item in value]
        are_words = all(isinstance(item, str) for item in value)
        if key == "model.layers" and are_words:
            return ", ".join(items)
        return ";".join(items) if are_words or key.startswith("data.") else f"[{','.join(items)}]"
    text = _scalar_text(key, value)
    return f'"{text}"' if text.startswith('"') else text  # The engine takes one pair of quotes off.


def flattened(settings: Settings | None, prefix: str = "") -> dict[str, Any]:
    """{"train": {"rate": 1}} is {"train.rate": 1}."""
    if settings is not None and not isinstance(settings, Mapping):
        raise InputError(f'settings: must be a dict such as {{"train.rate": 0.1}}, not {type(settings).__name__}')
    flat = {}
    for name, value in (settings or {}).items():
        if not isinstance(name, str) or "=" in name:
            raise InputError(f"settings: {name!r} is not a key")
        key = prefix + name
        is_table = isinstance(value, Mapping) and key not in file_keys()
        flat.update(flattened(value, key + ".") if is_table else {key: value})
    return flat


class Request:
    """The arguments of one command. Those that are None are left out."""

    def __init__(self, device: str | None = None, threads: int | None = None) -> None:
        self._arguments: Arguments = []
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._names_of_files: dict[str, str] = {}
        self.add(device=device, threads=threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._scratch:
            self._scratch.cleanup()

    def add(self, **values: object) -> None:
        for name, value in values.items():
            if value is not None:
                self.add_text(name, _scalar_text(name, value))

    def add_text(self, name: str, text: str) -> None:
        with reading(name):
            self._arguments.append((name.encode(), os.fsencode(text)))

    def add_content(self, content: bytes) -> None:
        self._arguments.append((b"content", content))

    def add_flags(self, **flags: bool) -> None:
        self.add(**{name: "" for name, is_set in flags.items() if is_set})

    def add_path(self, name: str, path: object) -> None:
        self.add_text(name, path_text(name, path))

    def add_out(self, out: object) -> None:
        if out is not None:
            self.add_path("out", out)

    def add_input(self, name: str, value: object, convert: Callable[[Any], Array]) -> None:
        self.add_text(name, self._file_of(name, value, convert))

    def add_settings(self, settings: Settings | None) -> None:
        for key, value in flattened(settings).items():
            if key in file_keys() and not isinstance(value, str):
                value = "" if value is None else self._file_of(key, value, _converter_for(key))
            self.add_text("set", f"{key}={setting_text(key, value)}")

    def send(self, command: str, listen: Callable[[Message], bool] = log) -> Message:
        try:
            return call(command, self._arguments, listen)
        except Error as error:
            text = str(error)
            for file, name in self._names_of_files.items():
                text = text.replace(file, name).replace(f"{name}: {name}: ", f"{name}: ")
            error.args = (text,)
            raise

    def _file_of(self, name: str, value: object, convert: Callable[[Any], Array]) -> str:
        if is_path(value):
            return path_text(name, value)
        with reading(name):
            array = convert(value)
        try:
            file = self._scratch_folder() / f"{name}.npy"
            _save(file, array)
        except OSError as error:
            raise Error(f"{name}: cannot be written to a temporary file: {error}") from error
        self._names_of_files[str(file)] = name
        return str(file)

    def _scratch_folder(self) -> Path:
        if not self._scratch:
            self._scratch = tempfile.TemporaryDirectory(prefix="kiln-")
            self.add_path("scratch", self._scratch.name)
        return Path(self._scratch.name)


def _converter_for(key: str) -> Callable[[Any], Array]:
    if key.endswith("_labels"):
        return lambda labels: _arrays.table_or_array(labels, with_time=False)
    if key.startswith("data."):
        return _arrays.table_or_array
    return _arrays.plain_array


def _save(file: Path, array: Array) -> None:
    # Only the third version of the format holds any name of a column.
    version = (3, 0) if array.dtype.names else (1, 0)
    with file.open("wb") as stream:
        write: Callable[..., None] = np.lib.format.write_array
        write(stream, np.asarray(array, order="C"), version, allow_pickle=False)
