kind: source
name: sales_snapshot
source: parquet
table: data/sales_snapshot.parquet
