kind: transform
name: sales_by_category
inputs:
  - ref: transform.priced_orders
# Edit the SQL: the rows below follow.
transform: |
  SELECT
    category,
    count(*) AS orders,
    sum(quantity) AS units,
    sum(amount) AS revenue,
    max(ordered_on) AS last_order
  FROM ref('transform.priced_orders')
  GROUP BY category
  ORDER BY revenue DESC
