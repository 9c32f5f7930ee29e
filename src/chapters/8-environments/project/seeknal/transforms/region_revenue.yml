kind: transform
name: region_revenue
inputs:
  - ref: transform.order_enriched
transform: |
  SELECT region, sum(amount) AS revenue
  FROM ref('transform.order_enriched')
  GROUP BY region
