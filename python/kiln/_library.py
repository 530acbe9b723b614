"""The C interface of app/c_api. A command runs on a thread of the library's, and waiting for it holds no lock."""

import atexit
import ctypes
import io
import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from kiln._errors import Error, InputError

Array = npt.NDArray[Any]
Arguments = list[tuple[bytes, bytes]]
logger = logging.getLogger("kiln")

_HOME = Path(__file__).absolute().parent
_SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05


class _Value(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("bytes", ctypes.c_void_p), ("size", ctypes.c_size_t)]


class _Message(ctypes.Structure):
    _fields_ = [("kind", ctypes.c_char_p), ("values", ctypes.POINTER(_Value)), ("count", ctypes.c_size_t)]


def _open_library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(_HOME / "lib" / "libkiln_c.so"))
    except OSError as error:
        raise ImportError(f"Kiln's library does not load: {error}. docs/python.md lists what it needs.") from error
    signatures: dict[str, tuple[Any, list[Any]]] = {
        "kilnSetDataFolder": (None, [ctypes.c_char_p]),
        "kilnBegin": (None, [ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(_Value), ctypes.c_size_t]),
        "kilnNext": (ctypes.POINTER(_Message), [ctypes.c_void_p, ctypes.c_double]),
        "kilnStop": (None, [ctypes.c_void_p]),
        "kilnEnd": (None, [ctypes.c_void_p]),
    }
    for name, (result, parameters) in signatures.items():
        getattr(library, name).restype = result
        getattr(library, name).argtypes = parameters
    library.kilnSetDataFolder(os.fsencode(_HOME / "share" / "kiln"))
    return library


_library = _open_library()


class Message:
    """Named bytes from the library. A name that repeats makes a list."""

    def __init__(self, raw: _Message) -> None:
        self.kind: str = raw.kind.decode()
        self._values: dict[str, list[bytes]] = {}
        for value in raw.values[: raw.count]:
            # ctypes.string_at stops at 2 GiB.
            content = (ctypes.c_char * value.size).from_address(value.bytes).raw
            self._values.setdefault(value.name.decode(), []).append(content)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def content(self, name: str) -> bytes:
        return self._values[name][0]

    def texts(self, name: str) -> list[str]:
        return [value.decode(errors="replace") for value in self._values.get(name, [])]

    def text(self, name: str = "text") -> str:
        return self.texts(name)[0]

    def paths(self, name: str) -> list[Path]:
        return [Path(os.fsdecode(value)) for value in self._values.get(name, [])]

    def array(self, name: str) -> Array:
        array: Array = np.load(io.BytesIO(self.content(name)))
        return array


class _Jobs:
    """The jobs under way. One that outlived the interpreter would compute while the library is being unloaded."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.RLock()
        self._jobs: dict[int, ctypes.c_void_p] = {}
        self._exiting = False

    def begin(self, job: ctypes.c_void_p, command: str, arguments: Arguments) -> None:
        values = (_Value * len(arguments))()
        for value, (name, content) in zip(values, arguments):
            value.name = name
            value.bytes = ctypes.cast(ctypes.c_char_p(content), ctypes.c_void_p)
            value.size = len(content)
        with self._lock:
            self.leave_if_exiting()
            _library.kilnBegin(ctypes.byref(job), command.encode(), values, len(values))
            if not job:
                raise Error("the system's limits on memory or processes allow no more threads")
            self._jobs[id(job)] = job

    def end(self, job: ctypes.c_void_p) -> None:
        try:
            _library.kilnStop(job)
        finally:
            with self._lock:
                self._jobs.pop(id(job), None)
            _library.kilnEnd(job)

    def stop_all(self) -> None:
        with self._lock:
            self._exiting = True
            for job in self._jobs.values():
                _library.kilnStop(job)

    def leave_if_exiting(self) -> None:
        """Ends a daemon thread quietly."""
        if self._exiting and threading.current_thread() is not threading.main_thread():
            raise SystemExit


_jobs = _Jobs()
atexit.register(_jobs.stop_all)
os.register_at_fork(after_in_child=_jobs.forget)


def log(message: Message, level: int = logging.WARNING) -> bool:
    """Passes a remark of the engine's to the logger."""
    prefix = "note: " if message.kind == "note" else ""
    logger.log(logging.INFO if message.kind == "device" else level, "%s%s", prefix, message.text())
    return False


def call(command: str, arguments: Arguments, listen: Callable[[Message], bool] = log) -> Message:
    """Returns the command's results. It is stopped if `listen` returns true, and by any exception, such as Ctrl-C's."""
    job = ctypes.c_void_p()
    try:
        _jobs.begin(job, command, arguments)
        while True:
            raw = _library.kilnNext(job, _SECONDS_BETWEEN_SIGNAL_CHECKS)
            _jobs.leave_if_exiting()
            if not raw:
                continue
            message = Message(raw.contents)
            if message.kind == "done":
                return message
            if message.kind in ("refused", "failed"):
                raise (InputError if message.kind == "refused" else Error)(message.text())
            if listen(message):
                _library.kilnStop(job)
    finally:
        if job:
            _jobs.end(job)
