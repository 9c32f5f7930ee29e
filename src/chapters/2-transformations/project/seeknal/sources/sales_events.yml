kind: source
name: sales_events
source: jsonl
table: data/sales_events.jsonl
