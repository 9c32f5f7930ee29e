"""Prints an Iceberg table as pyiceberg reads it, as JSON. Arguments: a metadata file, or a connection and a name."""

import json
import sys

from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable


def plain(value):
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    # As text, since JSON would round a long or a decimal.
    return str(value)


if len(sys.argv) == 2:
    table = StaticTable.from_metadata(sys.argv[1])
else:
    table = RestCatalog("lake", auth={"type": "noop"}, **json.loads(sys.argv[1])).load_table(sys.argv[2])

scan = table.scan()
json.dump(
    {
        "columns": {field.name: str(field.field_type) for field in table.schema().fields},
        "partitions": [str(field.transform) for field in table.spec().fields],
        "snapshots": [str(snapshot.snapshot_id) for snapshot in table.snapshots()],
        "files": [task.file.file_path for task in scan.plan_files()],
        "rows": [plain(list(row.values())) for row in scan.to_arrow().to_pylist()],
    },
    sys.stdout,
)
