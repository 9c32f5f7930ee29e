"""Columns as pandas DataFrames. Numbers and times move as whole buffers. Importing this loads pandas."""

import functools
from decimal import Decimal

import numpy as np
import pandas as pd
from pandas.core.generic import NDFrame

from .columns import Column, column_of, text_column, values_of
from .sqltypes import INTEGER_RANGES, ZONED, integer_type, shape_of

_SECONDS_A_DAY = 86_400
_EXACT_IN_A_FLOAT = 15
_TIME_UNITS = {"TIMESTAMP_S": "s", "TIMESTAMP_MS": "ms", "TIMESTAMP_NS": "ns"}


def _widen_int(astype):
    """WebAssembly is a 32-bit platform, where `astype(int)` would wrap large numbers around."""

    def widen(dtype):
        return np.int64 if dtype is int or (isinstance(dtype, str) and dtype == "int") else dtype

    @functools.wraps(astype)
    def wrapper(self, dtype, *args, **kwargs):
        wide = {key: widen(item) for key, item in dtype.items()} if isinstance(dtype, dict) else widen(dtype)
        return astype(self, wide, *args, **kwargs)

    return wrapper


def _round_decimals(round_series):
    """pandas rounds only its own numeric types."""

    @functools.wraps(round_series)
    def wrapper(self, decimals=0, *args, **kwargs):
        if pd.api.types.infer_dtype(self) == "decimal":
            return self.map(lambda value: round(value, decimals), na_action="ignore")
        return round_series(self, decimals, *args, **kwargs)

    return wrapper


NDFrame.astype = _widen_int(NDFrame.astype)
pd.Series.round = _round_decimals(pd.Series.round)


def _objects(values):
    return np.fromiter(values, object, len(values))


def _strings(column):
    data = np.frombuffer(column.values, np.uint8)
    if not data.all():
        return _objects(values_of(column))
    # One split is several times faster than a slice for each row.
    strings = _objects(np.insert(data, np.asarray(column.offsets)[1:], 0).tobytes().decode().split("\0"))[:-1]
    if column.nulls is not None:
        strings[np.frombuffer(column.nulls, bool)] = None
    return strings


def _times(ticks, nulls, type_name):
    if type_name == "DATE":
        # Seconds as the unit mark a column of dates, under whatever name it comes back.
        times = (ticks * _SECONDS_A_DAY).view("M8[s]")
    else:
        times = ticks.view("M8[ns]" if type_name == "TIMESTAMP_NS" else "M8[us]")
    if nulls is not None:
        times[nulls] = np.datetime64("NaT")
    return pd.array(times).tz_localize("UTC") if type_name == ZONED else times


def _from_text(column, decimals_as_floats):
    if column.type == "VARCHAR":
        return _strings(column)
    values = values_of(column)
    present = [value for value in values if value is not None]
    if column.type in INTEGER_RANGES:
        if integer_type(min(present, default=0), max(present, default=0), "") == "BIGINT":
            return np.array(values, np.int64) if column.nulls is None else pd.array(values, "Int64")
    elif column.type == "INTERVAL":
        if not any(isinstance(value, str) for value in present):
            return np.array(values, "m8[us]")
    elif decimals_as_floats and shape_of(column.type).kind == "DECIMAL":
        if all(Decimal(f"{value:.{_EXACT_IN_A_FLOAT}g}") == value for value in set(present)):
            return np.array([np.nan if value is None else float(value) for value in values], np.float64)
    return _objects(values)


def _array_of(column, decimals_as_floats):
    if column.carrier == "VARCHAR":
        return _from_text(column, decimals_as_floats)
    numbers = np.frombuffer(column.values, np.float64 if column.carrier == "DOUBLE" else np.int64).copy()
    nulls = None if column.nulls is None else np.frombuffer(column.nulls, bool).copy()
    if column.carrier == "DOUBLE":
        if nulls is not None:
            numbers[nulls] = np.nan
        return numbers.astype(np.float32) if column.type == "FLOAT" else numbers
    if column.type == "BOOLEAN":
        return numbers != 0 if nulls is None else pd.arrays.BooleanArray(numbers != 0, nulls)
    if column.type in INTEGER_RANGES:
        # Always 64 bits, so that sums and products do not wrap around.
        return numbers if nulls is None else pd.arrays.IntegerArray(numbers, nulls)
    return _times(numbers, nulls, column.type)


def frame_of(columns, decimals_as_floats=False):
    arrays = {column.name: _array_of(column, decimals_as_floats) for column in columns}
    return pd.DataFrame({name: pd.Series(array, dtype=array.dtype) for name, array in arrays.items()}, copy=False)


def _time_column(name, series, nulls, origins):
    zoned = series.dt.tz is not None
    times = (series.dt.tz_convert(None) if zoned else series).to_numpy()
    present = times[~nulls]
    earlier = origins.types.get(name, "")

    def whole(unit):
        return (present.astype(f"M8[{unit}]") == present).all()

    was_date = earlier == "DATE" or (not earlier and origins.has_dates and series.dt.unit == "s")
    if zoned:
        type_name, unit = ZONED, "us"
    elif was_date and whole("D"):
        type_name, unit = "DATE", "D"
    elif earlier == "TIMESTAMP_NS" or not whole("us"):
        type_name, unit = "TIMESTAMP_NS", "ns"
    else:
        type_name, unit = earlier if earlier in _TIME_UNITS and whole(_TIME_UNITS[earlier]) else "TIMESTAMP", "us"
    ticks = np.where(nulls, 0, times.astype(f"M8[{unit}]").view(np.int64))
    return Column(name, type_name, "BIGINT", ticks, None, nulls)


def _float_column(name, series, nulls, earlier):
    numbers = series.to_numpy(np.float64, na_value=0)
    nulls = nulls | np.isnan(numbers)
    kind, parts = shape_of(earlier)
    if kind == "DECIMAL":
        width, scale = map(int, parts)
        fits = np.abs(numbers) < 10.0 ** (min(width, _EXACT_IN_A_FLOAT) - scale)
        if fits.all() and (numbers.round(scale) == numbers).all():
            return Column(name, earlier, "DOUBLE", numbers, None, nulls)
    return Column(name, "FLOAT" if series.dtype.itemsize == 4 else "DOUBLE", "DOUBLE", numbers, None, nulls)


def _string_column(name, series, nulls):
    strings = np.where(nulls, "", series.to_numpy(object)).tolist()
    data = np.frombuffer("\0".join([*strings, ""]).encode(), np.uint8)
    ends = np.flatnonzero(data == 0)
    if len(ends) != len(strings):
        return text_column(name, "VARCHAR", strings, nulls)
    offsets = np.concatenate([[0], ends - np.arange(len(ends))]).astype(np.int32)
    return Column(name, "VARCHAR", "VARCHAR", data[data != 0], offsets, nulls)


def _column_of(name, series, origins):
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    nulls = series.isna().to_numpy(bool)
    kind = series.dtype.kind
    earlier = origins.types.get(name, "")
    if kind == "b":
        return Column(name, "BOOLEAN", "BIGINT", series.to_numpy(np.int64, na_value=0), None, nulls)
    if kind == "i" or (kind == "u" and series.dtype.itemsize < 8):
        numbers = series.to_numpy(np.int64, na_value=0)
        type_name = integer_type(int(numbers.min(initial=0)), int(numbers.max(initial=0)), earlier)
        return Column(name, type_name, "BIGINT", numbers, None, nulls)
    if kind == "f":
        return _float_column(name, series, nulls, earlier)
    if kind == "M":
        return _time_column(name, series, nulls, origins)
    if kind == "m" and nulls.all():
        return text_column(name, "INTERVAL", [""] * len(series), nulls)
    if earlier in ("", "VARCHAR") and pd.api.types.infer_dtype(series) == "string":
        return _string_column(name, series, nulls)
    return column_of(name, series.tolist(), origins)


def _name_of(label):
    return "_".join(str(part) for part in label if part != "") if isinstance(label, tuple) else str(label)


def columns_of(frame, origins):
    if isinstance(frame, pd.Series):
        frame = frame.to_frame()
    # A named index holds data, such as the keys of a groupby.
    keys = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if keys:
        frame = frame.reset_index(keys)
    return [_column_of(_name_of(label), series, origins) for label, series in frame.items()]
