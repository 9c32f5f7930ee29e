kind: source
name: products
source: csv
table: data/products.csv
