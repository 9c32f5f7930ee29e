kind: transform
name: fact_sales
inputs:
  - ref: source.sales
transform: |
  SELECT
    line_id, sold_on, item, qty,
    qty * price AS amount
  FROM ref('source.sales')
