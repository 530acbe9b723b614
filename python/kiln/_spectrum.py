from typing import Any, NamedTuple

from kiln._arrays import table_or_array
from kiln._library import Array
from kiln._request import PathLike, Request, Settings


class Spectrum(NamedTuple):
    frequency: Array
    amplitude: Array


def spectrum(
    series: Any,
    settings: Settings | None = None,
    *,
    rate: float | None = None,
    window: str = "none",
    column: str | int | None = None,
    out: PathLike | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Spectrum:
    """The one-sided amplitude spectrum of an array, a frame, a sound or a table. A unit sine reads 1.

    `rate` is by default the series' own, or 1. `column` is a name, or a number from 1. `settings` overrules how a
    file is read.
    """
    with Request(device, threads) as request:
        request.add_input("data", series, table_or_array)
        request.add(rate=rate, window="none" if window is None else window, column=column)
        request.add_out(out)
        request.add_settings(settings)
        result = request.send("spectrum")
    return Spectrum(result.array("frequencies"), result.array("amplitudes"))
