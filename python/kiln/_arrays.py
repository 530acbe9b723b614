"""Turns arrays, frames and their like into what a .npy file holds without pickles. The engine reads and checks that."""

import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from kiln._library import Array

Columns = dict[str, Any]


def _is_missing(item: object) -> bool:
    return item is None or type(item).__name__ in ("NAType", "NaTType") or (isinstance(item, float) and item != item)


def _from_objects(items: Array, as_words: bool = False) -> Array:
    """Numbers with NaN for a gap, or else words with an empty one."""
    flat = items.ravel().tolist()
    present = [item for item in flat if not _is_missing(item)]
    if not as_words and all(isinstance(item, (numbers.Real, Decimal, np.bool_)) for item in present):
        return np.array([np.nan if _is_missing(item) else float(item) for item in flat]).reshape(items.shape)
    if any(isinstance(item, (list, tuple, np.ndarray)) for item in present):
        raise ValueError("its items are sequences; stack them, and pad the shorter with NaN")
    if any(isinstance(item, (Mapping, set, complex)) for item in present) or items.ndim == 0:
        raise TypeError("it holds something other than numbers or words")
    return np.array(["" if _is_missing(item) else str(item) for item in flat], dtype=str).reshape(items.shape)


def _from_dates(dates: Array) -> Array:
    gaps = np.isnat(dates)
    units: list[Any] = ["D", "s", "ms", "us"]
    exact = (unit for unit in units if np.all(gaps | (dates.astype(f"datetime64[{unit}]") == dates)))
    return np.where(gaps, "", np.datetime_as_string(dates, unit=next(exact, "ns")))


def raw_array(value: Any) -> Array:
    """As `np.asarray`, but also right for masked arrays, sparse matrices and Pillow's pictures."""
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        return np.where(value.mask, np.nan if value.dtype.kind in "biuf" else np.array(None), value.data)
    if hasattr(value, "toarray"):
        return np.asarray(value.toarray())
    if hasattr(value, "getbands") and not value.mode.startswith(("I", "F")):
        return np.asarray(value.convert("RGBA"))
    array = np.asarray(value)
    # NumPy would turn the numbers in a mixed list into words.
    return np.asarray(value, dtype=object) if array.dtype.kind == "U" and isinstance(value, (list, tuple)) else array


def plain_array(value: Any) -> Array:
    array = raw_array(value)
    kind = array.dtype.kind
    if getattr(getattr(value, "dtype", None), "name", "") == "category":
        return _from_objects(np.asarray(value.astype(object)), as_words=True)
    if kind in "OT":
        return _from_objects(array.astype(object))
    if kind == "M":
        return _from_dates(array)
    if kind == "m":
        return np.asarray(array / np.timedelta64(1, "s"))
    if (kind == "f" and array.itemsize > 8) or array.dtype.isbuiltin == 2:  # Long doubles, and such as bfloat16.
        return array.astype(np.float64)
    return array


def named_columns(value: Any) -> Columns | None:
    """Those of a frame, a mapping or an array of records."""
    if isinstance(value, Mapping):
        names = list(value)
    elif isinstance(value, np.ndarray):
        names = list(value.dtype.names or [])
    else:
        names = list(getattr(value, "columns", []))
    headings = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]
    if len(set(headings)) < len(headings):
        raise ValueError(f"it has two columns called {max(headings, key=headings.count)}")
    return {heading: value[name] for heading, name in zip(headings, names)} or None


def _time_index(value: Any) -> Columns:
    index = getattr(value, "index", None)
    if type(index).__name__ not in ("DatetimeIndex", "PeriodIndex", "TimedeltaIndex"):
        return {}
    if type(index).__name__ == "TimedeltaIndex":
        return {"time (s)": index}
    return {str(getattr(index, "name") or "time"): index}


def _records(columns: Columns) -> Array:
    arrays = {name: plain_array(column) for name, column in columns.items()}
    shapes = {array.shape for array in arrays.values()}
    if len(shapes) > 1 or len(min(shapes)) != 1:
        raise ValueError("its columns must be 1-D and of one length")
    records = np.empty(min(shapes), [(name or " ", array.dtype) for name, array in arrays.items()])
    for name, array in arrays.items():
        records[name or " "] = array
    return records


def table_or_array(value: Any, with_time: bool = True) -> Array:
    """Records where the columns have names or words, and an index of times becomes the first of them."""
    time = _time_index(value) if with_time else {}
    columns = named_columns(value)
    if columns is None and time:
        columns = {str(value.name if value.name is not None else "value"): value}
    if columns is not None:
        return _records(time | columns)
    array = plain_array(value)
    if array.ndim == 2 and array.dtype.kind in "US" and array.size > 0:
        return _records({str(number): column for number, column in enumerate(raw_array(value).T, 1)})
    return array
