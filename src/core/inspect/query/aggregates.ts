import type { Call, Expression } from './syntax';

/** DuckDB's aggregates, and the macros that expand to one. A test holds this against the engine's own list. */
const AGGREGATE = new RegExp(
  `^(${String.raw`any_value approx_\w+ arbitrary arg_?m(ax|in)\w* array_agg f?avg bit_(and|or|xor) bitstring_agg
  bool_(and|or) corr count(_?if|_star)? covar_\w+ entropy first (f|kahan_)?sum geomean geometric_mean group_concat
  histogram\w* kurtosis\w* last list(agg)? mad m(ax|in)(_by)? mean median mode percentile_\w+ product quantile\w*
  regr_\w+ reservoir_quantile sem skewness stddev\w* string_agg sum(kahan|_no_overflow) var_\w+ variance wavg
  weighted_avg grouping(_id)?`.replace(/\s+/g, '|')})$`,
);

export function isAggregate({ name, windowed }: Pick<Call, 'name' | 'windowed'>): boolean {
  return !windowed && AGGREGATE.test(name);
}

export function aggregates(expression: Expression): boolean {
  return expression.calls.some(isAggregate);
}
