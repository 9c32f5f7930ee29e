kind: transform
name: events_cleaned
inputs:
  - ref: source.sales_events
transform: |
  SELECT *
  FROM ref('source.sales_events')
