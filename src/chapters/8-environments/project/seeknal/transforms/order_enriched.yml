kind: transform
name: order_enriched
inputs:
  - ref: source.orders
  - ref: source.customers
transform: |
  SELECT order_id, status, amount, region
  FROM ref('source.orders')
  JOIN ref('source.customers') USING (customer_id)
