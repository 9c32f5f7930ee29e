kind: transform
name: priced_orders
description: Orders with their product and amount
inputs:
  - ref: transform.valid_orders
  - ref: source.products
transform: |
  SELECT
    o.*,
    p.product,
    p.category,
    o.quantity * p.price::DECIMAL(9, 2) AS amount
  FROM ref('transform.valid_orders') AS o
  JOIN ref('source.products') AS p USING (sku)
  ORDER BY order_id
