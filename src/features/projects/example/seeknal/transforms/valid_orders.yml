kind: transform
name: valid_orders
description: Each order once, if not cancelled
inputs:
  - ref: source.shop_orders
transform: |
  SELECT DISTINCT
    order_id,
    ordered_at::DATE AS ordered_on,
    sku,
    quantity,
    channel
  FROM ref('source.shop_orders')
  WHERE lower(status) <> 'cancelled'
  ORDER BY order_id
