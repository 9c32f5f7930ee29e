"""`ctx.duckdb` and `import duckdb`: the common part of DuckDB's Python API, over a database private to one node."""

import re
import sys

from pyodide.ffi import JsException, to_js

from .columns import from_engine, plain, to_engine, values_of
from .sqltypes import infer_type, quote_name
from .tables import is_frame, table_columns
from .text import writer_for

_NAME = re.compile(r'"((?:[^"]|"")+)"|(\w+)')


class Error(Exception):
    """An error from DuckDB."""

    __module__ = "duckdb"


def _literal(value):
    value = plain(value)
    if value is None:
        return "NULL"
    type_name = infer_type([value])
    text = "'" + writer_for(type_name)(value).replace("'", "''") + "'"
    return text if type_name == "VARCHAR" else f"CAST({text} AS {type_name})"


def _arguments(params):
    pairs = params.items() if isinstance(params, dict) else enumerate(params or (), 1)
    return to_js([[str(name), _literal(value)] for name, value in pairs])


class Relation:
    """The rows of a query."""

    def __init__(self, connection, columns):
        self._connection = connection
        self._columns = columns
        self._unread = None

    @property
    def columns(self):
        return [column.name for column in self._columns]

    @property
    def description(self):
        return [(column.name, column.type, None, None, None, None, None) for column in self._columns]

    def df(self):
        from .frames import frame_of

        for column in self._columns:
            self._connection._origins.note(column)
        return frame_of(self._columns, decimals_as_floats=True)

    to_df = fetchdf = fetch_df = df

    def _rows(self):
        if self._unread is None:
            self._unread = zip(*map(values_of, self._columns))
        return self._unread

    def fetchone(self):
        return next(self._rows(), None)

    def fetchmany(self, size=1):
        return [row for _, row in zip(range(size), self._rows())]

    def fetchall(self):
        rows, self._unread = list(self._rows()), None
        return rows

    def __len__(self):
        return len(values_of(self._columns[0])) if self._columns else 0

    def __repr__(self):
        rows = [row for _, row in zip(range(20), zip(*map(values_of, self._columns)))]
        return "\n".join(" | ".join(map(str, row)) for row in [self.columns, *rows])

    def show(self):
        print(self)


def output_columns(value, origins):
    return value._columns if isinstance(value, Relation) else table_columns(value, origins)


class Connection:
    def __init__(self, database, origins, inputs):
        """`inputs` gives the columns of an input by its table name, or None."""
        self._database = database
        self._origins = origins
        self._inputs = inputs
        self._registered = {}
        self._last = None

    def _call(self, method, *args):
        if self._database is None:
            raise Error("DuckDB was not loaded, because the code does not mention duckdb by name.")
        try:
            return getattr(self._database, method)(*args)
        except JsException as error:
            raise Error(error.message) from None

    def _variable(self, name):
        frame = sys._getframe()
        while frame.f_globals["__name__"] == __name__:
            frame = frame.f_back
        for scope in (frame.f_locals, frame.f_globals):
            for value in (value for key, value in scope.items() if key.lower() == name):
                if is_frame(value) or isinstance(value, Relation):
                    return value
        return None

    def _offer_tables(self, query):
        """Copies in, as they are now, the tables that the query may name."""
        self._call("forget")
        for name in {(quoted.replace('""', '"') or word).lower() for quoted, word in _NAME.findall(query)}:
            value = self._registered[name] if name in self._registered else self._variable(name)
            try:
                columns = self._inputs(name) if value is None else output_columns(value, self._origins)
            except ValueError:
                # A variable that cannot be a table may just share its name with a column.
                if name in self._registered:
                    raise
                continue
            if columns:
                self._call("offer", name, to_engine(columns))

    def sql(self, query, params=None):
        self._offer_tables(query)
        frame = self._call("run", query, _arguments(params))
        return Relation(self, from_engine(frame)) if frame else None

    query = from_query = sql

    def table(self, name):
        return self.sql(f"FROM {quote_name(name)}")

    def execute(self, query, parameters=None):
        result = self.sql(query, parameters)
        self._last = Relation(self, []) if result is None else result
        return self

    def executemany(self, query, parameters):
        for row in parameters:
            self.execute(query, row)
        return self

    def register(self, name, table):
        self._registered[name.lower()] = table
        return self

    def unregister(self, name):
        self._registered.pop(name.lower(), None)
        return self

    def __getattr__(self, name):
        if name.startswith("fetch") or name in ("df", "description"):
            if self._last is None:
                raise Error("There is no result to read: call execute() first.")
            return getattr(self._last, name)
        raise AttributeError(f"Freshet's DuckDB connection has no {name}().")

    def connect(self, database=":memory:", **_):
        if database != ":memory:":
            raise Error("Python cannot open a database file.")
        return self

    cursor = connect

    def close(self):
        """The database lasts as long as the node runs."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
