"""Python values from DuckDB's text for them, and text that DuckDB casts back to the same values."""

import datetime as dt
import re
from functools import cache
from uuid import UUID

from .decimals import Decimal
from .sqltypes import INTEGER_RANGES, ZONED, shape_of

_INTERVAL = re.compile(r"(?:(-?\d+) days? ?)?(?:(-?)(\d+):(\d+):(\d+)(?:\.(\d+))?)?")
_NESTED_TOKEN = re.compile(r"'(?:[^'\\]|\\.)*'|[\[\]{},:=]|[^\[\]{},:=\s'][^\[\]{},:=]*", re.S)


def _interval(text):
    match = _INTERVAL.fullmatch(text)
    if not match:
        return text  # A month has no fixed length, so no timedelta equals it.
    days, sign, hours, minutes, seconds, fraction = match.groups("")
    time = dt.timedelta(0, int(seconds or 0), int(fraction.ljust(6, "0")), 0, int(minutes or 0), int(hours or 0))
    return dt.timedelta(int(days or 0)) + (-time if sign else time)


def _blob(text):
    return re.sub(rb"\\x(..)", lambda match: bytes([int(match[1], 16)]), text.encode())


_READERS = {
    **dict.fromkeys([*INTEGER_RANGES, "BIGNUM"], int),
    **dict.fromkeys(["FLOAT", "DOUBLE"], float),
    **dict.fromkeys(["TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS", ZONED], dt.datetime.fromisoformat),
    "BOOLEAN": "true".__eq__,
    "DECIMAL": Decimal,
    "DATE": dt.date.fromisoformat,
    "TIME": dt.time.fromisoformat,
    "INTERVAL": _interval,
    "BLOB": _blob,
    "UUID": UUID,
}


def _read_nested(tokens, type_name):
    """Takes one value off the end of `tokens`, which are reversed."""
    token = tokens.pop()
    kind, parts = shape_of(type_name)
    if token == "NULL":
        return None
    if kind not in ("LIST", "STRUCT", "MAP"):
        plain = re.sub(r"\\(.)", r"\1", token[1:-1], flags=re.S) if token.startswith("'") else token
        return _READERS.get(kind, str)(plain)
    items = []
    while tokens[-1] not in ("]", "}"):
        if items:
            tokens.pop()
        if kind == "LIST":
            items.append(_read_nested(tokens, parts[0]))
            continue
        key_type, item_type = parts if kind == "MAP" else ("VARCHAR", parts[len(items)][1])
        key = _read_nested(tokens, key_type)
        tokens.pop()
        items.append((key, _read_nested(tokens, item_type)))
    tokens.pop()
    return items if kind == "LIST" else dict(items)


def reader_for(type_name):
    kind = shape_of(type_name).kind
    if kind in ("LIST", "STRUCT", "MAP"):
        return lambda text: _read_nested(_NESTED_TOKEN.findall(text)[::-1], type_name)
    return _READERS.get(kind, str)


def _write_time(value):
    zoned = getattr(value, "tzinfo", None)
    return str(value.astimezone(dt.UTC).replace(tzinfo=None) if zoned else value)


def _write_interval(value):
    if isinstance(value, str):
        return value
    sign, size = "-" * (value.days < 0), abs(value)
    return f"{sign}{size.days} days {sign}{size.seconds * 10**6 + size.microseconds} microseconds"


def _write_item(value, type_name):
    if value is None:
        return "NULL"
    text = writer_for(type_name)(value)
    if shape_of(type_name).kind in ("LIST", "STRUCT", "MAP"):
        return text
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


@cache
def writer_for(type_name):
    kind, parts = shape_of(type_name)
    if kind == "LIST":
        return lambda value: "[" + ", ".join(_write_item(item, parts[0]) for item in value) + "]"
    if kind == "MAP":
        pair = lambda key, item: f"{_write_item(key, parts[0])}={_write_item(item, parts[1])}"
        return lambda value: "{" + ", ".join(pair(*entry) for entry in value.items()) + "}"
    if kind == "STRUCT":
        field = lambda value, name, part: f"{_write_item(name, 'VARCHAR')}: {_write_item(value.get(name), part)}"
        return lambda value: "{" + ", ".join(field(value, *part) for part in parts) + "}"
    if kind == "BLOB":
        return lambda value: "\\x" + value.hex(" ").replace(" ", "\\x") if value else ""
    if kind == "INTERVAL":
        return _write_interval
    return _write_time if kind.startswith("TIMESTAMP") else str
