kind: source
name: raw_customers
source: csv
table: data/customers.csv
