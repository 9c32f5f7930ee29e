/** The Avro schemas of version 2 manifests. The field ids are fixed by Iceberg's specification. */
import type { AvroField, AvroRecordType, AvroType } from './avro';
import type { Schema, Spec } from './metadata';
import { partitionType } from './partitions';

function required(id: number, name: string, type: AvroType): AvroField {
  return { name, type, 'field-id': id };
}

function optional(id: number, name: string, type: AvroType): AvroField {
  return { name, type: ['null', type], default: null, 'field-id': id };
}

function record(name: string, fields: readonly AvroField[]): AvroRecordType {
  return { type: 'record', name, fields };
}

const PARTITION_SUMMARY = record('r508', [
  required(509, 'contains_null', 'boolean'),
  optional(518, 'contains_nan', 'boolean'),
  optional(510, 'lower_bound', 'bytes'),
  optional(511, 'upper_bound', 'bytes'),
]);

export const MANIFEST_LIST = record('manifest_file', [
  required(500, 'manifest_path', 'string'),
  required(501, 'manifest_length', 'long'),
  required(502, 'partition_spec_id', 'int'),
  required(517, 'content', 'int'),
  required(515, 'sequence_number', 'long'),
  required(516, 'min_sequence_number', 'long'),
  required(503, 'added_snapshot_id', 'long'),
  required(504, 'added_files_count', 'int'),
  required(505, 'existing_files_count', 'int'),
  required(506, 'deleted_files_count', 'int'),
  required(512, 'added_rows_count', 'long'),
  required(513, 'existing_rows_count', 'long'),
  required(514, 'deleted_rows_count', 'long'),
  optional(507, 'partitions', { type: 'array', items: PARTITION_SUMMARY, 'element-id': 508 }),
  optional(519, 'key_metadata', 'bytes'),
]);

/** A partition field's name in Avro, which allows fewer characters than a column's name has. */
export function partitionFieldName(index: number): string {
  return `p${index}`;
}

export function manifestSchema(schema: Schema, spec: Spec): AvroRecordType {
  const partition = spec.fields.map((field, index) =>
    optional(field['field-id'], partitionFieldName(index), partitionType(schema, field)),
  );
  const dataFile = record('r2', [
    required(134, 'content', 'int'),
    required(100, 'file_path', 'string'),
    required(101, 'file_format', 'string'),
    required(102, 'partition', record('r102', partition)),
    required(103, 'record_count', 'long'),
    required(104, 'file_size_in_bytes', 'long'),
  ]);
  return record('manifest_entry', [
    required(0, 'status', 'int'),
    optional(1, 'snapshot_id', 'long'),
    optional(3, 'sequence_number', 'long'),
    optional(4, 'file_sequence_number', 'long'),
    required(2, 'data_file', dataFile),
  ]);
}
