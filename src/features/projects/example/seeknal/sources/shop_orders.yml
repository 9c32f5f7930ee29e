kind: source
name: shop_orders
description: The shop's order export, with its repeats and cancellations
source: csv
table: data/shop_orders.csv
