import { expect, it } from 'vitest';
import { readForm, writeForm } from './connection-form';

it('keeps secrets out of the file, and leaves its comments and variables as they were', () => {
  const stored = {
    text: '# ours\nmaterialization:\n  catalog:\n    uri: ${CATALOG:http://127.0.0.1:1}\n    warehouse: old\n    bearer_token: in-the-open\n',
    variables: {},
  };
  const form = readForm(stored);
  expect(form).toMatchObject({ uri: 'http://127.0.0.1:1', token: 'in-the-open', endpoint: '' });

  const edited = { ...form, uri: 'http://127.0.0.1:2', warehouse: '', region: 'north', secretAccessKey: 'hush$now' };
  const saved = writeForm(stored, edited);
  expect(saved.text).toBe(
    '# ours\nmaterialization:\n  catalog:\n    uri: ${CATALOG:http://127.0.0.1:1}\n    bearer_token: ${CATALOG_TOKEN}\n' +
      '  storage:\n    region: north\n    secret_access_key: ${STORAGE_SECRET_ACCESS_KEY}\n',
  );
  expect(readForm(saved)).toEqual(edited);
});
