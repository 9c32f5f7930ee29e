kind: source
name: traffic
source: csv
table: data/traffic.csv
