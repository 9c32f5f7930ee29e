import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readAvro, writeAvro, type AvroRecordType } from './avro';

const schema: AvroRecordType = {
  type: 'record',
  name: 'row',
  fields: [
    { name: 'id', type: 'long' },
    { name: 'note', type: ['null', 'string'] },
    { name: 'sizes', type: { type: 'array', items: { type: 'int', logicalType: 'date' } } },
    { name: 'bound', type: 'bytes' },
    { name: 'share', type: 'double' },
  ],
};
const records = fc.array(
  fc.record({
    id: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    note: fc.option(fc.string({ unit: 'grapheme' })),
    sizes: fc.array(fc.integer()),
    bound: fc.uint8Array(),
    share: fc.double(),
  }),
);

it('gives back what was written, 64-bit ids included', () => {
  fc.assert(
    fc.property(records, (written) => {
      const file = { schema, metadata: { content: 'data' }, records: written };
      expect(readAvro(writeAvro(file))).toEqual(file);
    }),
    { seed: 8 },
  );
});

it('refuses a file that is cut inside its rows, and never hangs on a damaged one', () => {
  const bytes = writeAvro({ schema, metadata: {}, records: fc.sample(records, { seed: 8, numRuns: 5 }).flat() });
  const header = writeAvro({ schema, metadata: {}, records: [] }).length;
  for (let length = header + 1; length < bytes.length; length += 7)
    expect(() => readAvro(bytes.slice(0, length))).toThrow();
  for (const [at, byte] of fc.sample(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { seed: 8, numRuns: 500 })) {
    try {
      expect(readAvro(bytes.with(at, byte)).records).toBeInstanceOf(Array);
    } catch (error) {
      expect(error.name).not.toMatch(/AssertionError|RangeError/);
    }
  }
});
