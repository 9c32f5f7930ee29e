import { expect, it } from 'vitest';
import { cutFraction } from './numbers';

it('cuts only a long fraction, and never an exponent', () => {
  const texts = ['0.02359882005899705', '12.50001', '123456789', '1.234567891e-20'];
  expect(texts.map(cutFraction)).toEqual(['0.02359…', '12.50001', '123456789', '1.234567891e-20']);
});
