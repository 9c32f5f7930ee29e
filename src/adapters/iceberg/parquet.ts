import { parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';
import { childrenOf, decimalOf, type Field, type FileBytes, type Schema } from './metadata';
import type { Value } from './values';

type Physical = Omit<SchemaElement, 'name'>;

const PRIMITIVES: Readonly<Record<string, Physical>> = {
  boolean: { type: 'BOOLEAN' },
  int: { type: 'INT32' },
  long: { type: 'INT64' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
  string: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  date: { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } },
  time: { type: 'INT64', logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: 'MICROS' } },
  timestamp: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MICROS' } },
  timestamptz: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MICROS' } },
  uuid: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } },
  binary: { type: 'BYTE_ARRAY' },
};

function physicalType(type: string): Physical | undefined {
  const decimal = decimalOf(type);
  if (!decimal) return PRIMITIVES[type];
  const logical: Physical = { ...decimal, converted_type: 'DECIMAL', logical_type: { type: 'DECIMAL', ...decimal } };
  if (decimal.precision <= 18) return { ...logical, type: decimal.precision <= 9 ? 'INT32' : 'INT64' };
  const bytes = Math.ceil((decimal.precision * Math.log2(10) + 1) / 8);
  return { ...logical, type: 'FIXED_LEN_BYTE_ARRAY', type_length: bytes };
}

/** Readers find a column by its `field_id`, whatever it has been renamed to. */
function elementsOf({ id, name, required, type }: Field): SchemaElement[] {
  const head = { name, field_id: id, repetition_type: required ? 'REQUIRED' : 'OPTIONAL' } as const;
  if (typeof type === 'string') return [{ ...head, ...physicalType(type) }];
  const children = childrenOf(type);
  const inside = children.flatMap(elementsOf);
  if (type.type === 'struct') return [{ ...head, num_children: children.length }, ...inside];
  const [annotation, wrapper] = type.type === 'list' ? (['LIST', 'list'] as const) : (['MAP', 'key_value'] as const);
  return [
    { ...head, num_children: 1, converted_type: annotation, logical_type: { type: annotation } },
    { name: wrapper, repetition_type: 'REPEATED', num_children: children.length },
    ...inside,
  ];
}

export function writeParquet({ fields }: Schema, rows: readonly (readonly Value[])[]): FileBytes {
  const schema = [{ name: 'table', num_children: fields.length }, ...fields.flatMap(elementsOf)];
  const columnData = fields.map(({ name }, column) => ({ name, data: rows.map((row) => row[column]) }));
  return new Uint8Array(parquetWriteBuffer({ schema, columnData, rowGroupSize: Math.max(1, rows.length) }));
}
