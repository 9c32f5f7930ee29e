kind: transform
name: orders_cleaned
inputs:
  - ref: source.raw_orders
transform: |
  SELECT
    order_id,
    coalesce(customer_id, 'UNKNOWN') AS customer_id,
    order_date::DATE AS order_date,
    upper(trim(status)) AS status,
    CASE WHEN revenue >= 0 THEN revenue END AS revenue,
    greatest(items, 0) AS items,
    CASE
      WHEN raw.customer_id IS NULL OR raw.revenue < 0 OR raw.items < 0
      THEN 1 ELSE 0
    END AS quality_flag
  FROM ref('source.raw_orders') AS raw
  QUALIFY row_number() OVER (
    PARTITION BY order_id ORDER BY raw.order_date DESC
  ) = 1
