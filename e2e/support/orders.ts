/** The five-node orders pipeline: orders are cleaned, merged with corrections, and summed by day. */
import { sourceYaml, transformYaml } from './workbench';

export const HEADER = 'order_id,customer_id,order_date,status,revenue,items\n';

const CLEAN_COLUMNS = `order_id,
  coalesce(customer_id, 'UNKNOWN') AS customer_id,
  DATE(order_date) AS order_date,
  upper(trim(status)) AS status,
  if(revenue < 0, NULL, revenue) AS revenue,
  greatest(items, 0) AS items,
  (o.revenue < 0 OR o.items < 0 OR o.customer_id IS NULL)::INTEGER AS quality_flag`;

export const CLEANED_SQL = `SELECT ${CLEAN_COLUMNS}
FROM ref('source.raw_orders') o
QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY o.order_date DESC) = 1`;

export const MERGED_SQL = `SELECT *, CURRENT_TIMESTAMP AS merged_at
FROM (
  SELECT *, 'original' AS batch FROM ref('transform.orders_cleaned')
  UNION ALL
  SELECT ${CLEAN_COLUMNS}, 'update' FROM ref('source.orders_updates') o
)
QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY batch DESC, order_date DESC) = 1`;

export function dailySql(input: string, more = '') {
  return `SELECT order_date, count(*) AS total_orders, coalesce(sum(revenue), 0) AS total_revenue,${more}
  count(*) FILTER (quality_flag = 1) AS flagged_orders
FROM ref('${input}')
WHERE status <> 'CANCELLED'
GROUP BY order_date
ORDER BY order_date`;
}

export const FIRST_TWO_NODES = {
  'seeknal/sources/raw_orders.yml': sourceYaml('raw_orders', 'data/orders.csv'),
  'seeknal/transforms/orders_cleaned.yml': transformYaml('orders_cleaned', CLEANED_SQL),
};

export const FIVE_NODES = {
  ...FIRST_TWO_NODES,
  'seeknal/sources/orders_updates.yml': sourceYaml('orders_updates'),
  'seeknal/transforms/orders_merged.yml': transformYaml('orders_merged', MERGED_SQL),
  'seeknal/transforms/daily_revenue.yml': transformYaml('daily_revenue', dailySql('transform.orders_merged')),
};

const withoutRefs = (sql: string) => sql.replace(/ref\('\w+\.(\w+)'\)/g, '$1');

/** The same pipeline as a person would send it to bare DuckDB. */
export const BY_HAND = [
  "CREATE TABLE raw_orders AS FROM read_csv('orders.csv')",
  "CREATE TABLE orders_updates AS FROM read_csv('orders_updates.csv')",
  `CREATE TABLE orders_cleaned AS ${withoutRefs(CLEANED_SQL)}`,
  `CREATE TABLE orders_merged AS ${withoutRefs(MERGED_SQL)}`,
  `CREATE TABLE daily_revenue AS ${withoutRefs(dailySql('transform.orders_merged'))}`,
];

/** Every `step`th order of a year's trade, the same each time. About one in a hundred is sent twice. */
export function ordersCsv(rows: number, step = 1, first = 0) {
  const statuses = ['completed', 'completed', ' Completed ', 'pending', 'cancelled'];
  const lines = Array.from({ length: rows }, (_, index) => {
    const n = first + index * step;
    const time = new Date(Date.UTC(2026, 0, 1) + ((n * 7919) % 525_600) * 60_000)
      .toISOString()
      .slice(0, 19)
      .replace('T', ' ');
    const revenue = ((((n * 37) % 50_000) - 200) / 100).toFixed(2);
    return `ORD-${n % 100 === 99 ? n - 1 : n},CUST-${n % 5000},${time},${statuses[n % 5]},${revenue},${n % 7}\n`;
  });
  return (first === 0 ? HEADER : '') + lines.join('');
}
