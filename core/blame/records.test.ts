import { expect, test } from 'vitest';
import { LAST_APPLIED, PAUSE_RECORD } from '#core/object/well-known.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { abridge, holdsRecord } from './records.ts';

const markOf = (key, changed = false) => ({ path: ['f:metadata', 'f:annotations', `f:${key}`], changed });

function shown(key, value) {
  const lines = writeYaml({ [key]: value })
    .trimEnd()
    .split('\n');
  return lines.map((line) => {
    const found = abridge(markOf(key), line);
    return found ? `${line.slice(0, found.start)}<${found.summary}>` : line;
  });
}

test('a record reads as a few words, as the editor writes it', () => {
  const record = { v: 1, switches: { ignore: { by: 'oncall', reason: 'it\'s "down"\nagain' } } };
  expect(shown(PAUSE_RECORD, JSON.stringify(record))).toEqual([
    'kadastre/pause: <record of a pause by oncall: it\'s "down" again>',
  ]);
  expect(shown(PAUSE_RECORD, '{"v":1}')).toEqual(['kadastre/pause: <record of a pause>']);
  expect(shown(LAST_APPLIED, '{"kind":"Pod"}\n')[1]).toBe('  <the manifest that kubectl apply last sent>');
});

test('broken JSON, a typed line and any other annotation stay in sight', () => {
  expect(shown(PAUSE_RECORD, '{"v":1')[0]).toContain('{');
  expect([markOf(PAUSE_RECORD), markOf(PAUSE_RECORD, true), markOf('mine')].map(holdsRecord)).toEqual([
    true,
    false,
    false,
  ]);
});
