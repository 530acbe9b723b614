import shutil
import sys
import time


class ProgressBar:
    """On standard error: one line that is redrawn in a terminal or a notebook, and otherwise a new one now and then."""

    def __init__(self, shown: bool) -> None:
        self._stream = sys.stderr if shown else None
        self._is_terminal = self._stream is not None and self._stream.isatty()
        self._redraws = self._is_terminal or type(self._stream).__module__.startswith("ipykernel")
        self._drawn = ""
        self._undrawn = ""
        self._drawn_at = time.monotonic()

    def update(self, line: str) -> None:
        self._undrawn = line
        if self._redraws or time.monotonic() - self._drawn_at > 5:
            self._draw()

    def announce(self, text: str) -> None:
        self._write(("\r" + text.ljust(len(self._drawn)) if self._drawn else text) + "\n")
        self._drawn = ""

    def finish(self) -> None:
        if self._undrawn:
            self._draw()
        if self._drawn:
            self._write("\n")
        self._drawn = ""

    def _draw(self) -> None:
        line, self._undrawn = self._undrawn, ""
        self._drawn_at = time.monotonic()
        if not self._redraws:
            self._write(line + "\n")
            return
        if self._is_terminal:
            line = line[: shutil.get_terminal_size().columns - 1]  # A line that wraps could not be redrawn.
        self._write("\r" + line.ljust(len(self._drawn)))
        self._drawn = line

    def _write(self, text: str) -> None:
        if self._stream is None:
            return
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:  # That nobody reads it any more is no reason to lose the work.
            self._stream = None
