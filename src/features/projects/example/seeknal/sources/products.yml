kind: source
name: products
description: What the shop sells, and at what price
source: csv
table: data/products.csv
