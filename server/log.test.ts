import { expect, test } from 'vitest';
import { createLog } from './log.ts';

test('a bug is logged with its place and without its message', () => {
  let line = '';
  createLog('error', { write: (text) => (line = text) }).error(
    { err: new TypeError('secret\n at secret') },
    'bug',
  );
  expect(line).toMatch(/TypeError.*log\.test\.ts/);
  expect(line).not.toContain('secret');
});
