import { expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { sourceLinesOf, sourceRunsOf } from './source-lines.ts';

const NOW = Date.parse('2026-01-03T00:00:00Z');
const yaml = [
  'spec:',
  '  a: 1',
  '  b: 2',
  '  c: 9',
  '  args:',
  '    - x',
  '    - y',
  '  added: 1',
  '  default: 1',
].join('\n');

const field = (pointer, place) => ({
  pointer,
  path: fieldsPath(...pointer.split('/').slice(1, 3)),
  ...place,
});
const at = (file, line) => ({ file: `apps/${file}`, line, commit: 'c1' });
const source = {
  source: { tool: 'flux', repository: 'https://git.invalid/ops/fleet' },
  commits: { c1: { author: 'A', subject: 'Add', time: '2026-01-01T00:00:00Z' } },
  fields: [
    field('/spec/a', at('base/app.yaml', 7)),
    field('/spec/b', at('base/app.yaml', 8)),
    field('/spec/c', at('prod/patch.yaml', 3)),
    field('/spec/args/0', at('base/app.yaml', 11)),
    field('/spec/args/1', { valuesKey: 'extraArgs' }),
  ],
  drift: [
    field('/spec/c', { live: 9, source: 3 }),
    field('/spec/added', { live: 1 }),
    field('/spec/gone', { source: 1 }),
  ],
};

test('each line gets its origin, and a deleted field is told on the line of its map', () => {
  const runs = sourceRunsOf(sourceLinesOf(yaml, {}, source), source, NOW);
  expect(runs.map(({ start, end, kind, label }) => `${start}-${end} ${kind} ${label}`)).toEqual([
    '1-1 drift Git also has spec.gone',
    '2-3 set base/app.yaml:7 · 2d ago',
    '4-4 drift Git has 3 · prod/patch.yaml:3',
    '6-6 set base/app.yaml:11 · 2d ago',
    '7-7 set values: extraArgs',
    '8-8 drift not in Git',
  ]);
});
