version: 1
title: File sources
summary: Turn CSV, JSONL and Parquet files into tables that you can query.
minutes: 10
generate:
  - file: data/sales_snapshot.parquet
    sql: |
      SELECT 'PRD-00' || p AS product_id, counted_on, 10 + (p * 37 + day(counted_on) * 11) % 90 AS in_stock
      FROM range(1, 6) AS products(p), (VALUES (DATE '2026-01-02'), (DATE '2026-01-09')) AS counts(counted_on)
      ORDER BY counted_on, product_id
