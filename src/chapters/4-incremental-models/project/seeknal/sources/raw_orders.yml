kind: source
name: raw_orders
source: csv
table: data/orders.csv
