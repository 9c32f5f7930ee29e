kind: source
name: sales
source: csv
table: data/sales/*.csv
