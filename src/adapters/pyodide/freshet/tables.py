"""The things that user code can offer as a table."""

import sys
from collections import Counter
from collections.abc import Mapping

from .columns import column_of


def is_frame(value):
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.DataFrame, pandas.Series))


def _lists_of(value):
    if isinstance(value, Mapping):
        lists = {name: list(items) for name, items in value.items() if not isinstance(items, (str, bytes))}
        if len(lists) < len(value) or len(set(map(len, lists.values()))) > 1:
            raise ValueError("A dict of columns needs a list for each key, all of one length.")
        return lists
    if isinstance(value, list) and all(isinstance(row, Mapping) for row in value):
        names = dict.fromkeys(name for row in value for name in row)
        return {name: [row.get(name) for row in value] for name in names}
    what = "None" if value is None else f"a value of type {type(value).__name__}"
    raise TypeError(f"Expected a DataFrame, a list of dicts or a dict of lists, and got {what}.")


def table_columns(value, origins):
    if is_frame(value):
        from .frames import columns_of

        columns = columns_of(value, origins)
    else:
        columns = [column_of(str(name), items, origins) for name, items in _lists_of(value).items()]
    if not columns:
        raise ValueError("The table has no columns. For one with no rows, name them: {'id': []}.")
    for name, uses in Counter(column.name.lower() for column in columns).items():
        if uses > 1 or not name:
            raise ValueError(f"Each column needs a name of its own, whatever its case: check {name!r}.")
    return columns
