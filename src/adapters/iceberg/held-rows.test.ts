import { expect, it } from 'vitest';
import { newRowFilter } from './held-rows';
import { memoryFolder } from './zip-table';

it('refuses to compare with a table of more than 5,000,000 rows, before it reads any', async () => {
  const file = { file_path: 'absent.parquet', partition: {}, record_count: 5_000_001n, file_size_in_bytes: 1n };
  const filter = newRowFilter(memoryFolder('warehouse'), { type: 'struct', 'schema-id': 0, fields: [] }, [file]);
  await expect(filter).rejects.toThrow('up to 5,000,000');
});
