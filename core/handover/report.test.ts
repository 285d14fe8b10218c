import { expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { gapsWithin } from './blind-spots.ts';
import { digest } from './changes.ts';
import { toMarkdown } from './markdown.ts';
import { reportOf } from './report.ts';

const at = (time) => `2026-03-02T${time}:00.000Z`;
const [from, to] = ['2026-03-01T20:00:00.000Z', at('08:00')];
const object = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };
const NOTHING = {
  problems: [],
  fights: [],
  paused: [],
  fixes: [],
  changes: [],
  gaps: [],
  unread: [],
  warnings: [],
};

const written = (facts) =>
  toMarkdown(reportOf({ context: 'prod', namespace: 'shop', from, to, secrets: true, ...NOTHING, ...facts }));
const field = (before, after, more = {}) => ({
  path: fieldsPath('spec', 'replicas'),
  op: 'replace',
  before,
  after,
  ...more,
});
const entry = (time, manager, change, more = {}) => ({
  object,
  time: at(time),
  event: 'changed',
  origin: 'recorded',
  manager,
  changes: [change],
  ...more,
});
const told = (...oldestFirst) => written({ changes: digest(oldestFirst.toReversed(), []) });

test('steps with one reason are a chain of values, and another reason is another row', () => {
  const by = (reason) => ({ user: 'admin', reason });
  expect(
    told(
      entry('03:00', 'kadastre-edit', field(2, 4), by('load')),
      entry('03:05', 'kadastre-edit', field(4, 6), by('load')),
      entry('04:00', 'kadastre-edit', field(6, 2), by('over')),
    ),
  ).toContain(
    [
      '## Changed by hand\n',
      '- **03:00–03:05** admin changed Deployment `checkout` with Kadastre (2 times): “load”',
      '  - `spec.replicas`: `2` → `4` → `6`',
      '- **04:00** admin changed Deployment `checkout` with Kadastre: “over”',
    ].join('\n'),
  );
});

test('a value is not told after the write that replaced it', () => {
  const report = told(
    entry('03:00', 'kubectl-set', field(1, 2)),
    entry('03:01', 'kadastre-edit', field(2, 3)),
    entry('03:02', 'kubectl-set', field(0, 9, { path: fieldsPath('spec', 'minReadySeconds') })),
  );
  expect(report.match(/`\d` → `\d`/g)).toEqual(['`1` → `2`', '`2` → `3`', '`0` → `9`']);
});

test("a writer is not given another's step, and an unknown one is not named", () => {
  const report = told(
    entry('03:00', 'scaler', field(1, 2)),
    entry('03:01', undefined, field(2, 9)),
    entry('03:02', 'scaler', field(9, 3)),
  );
  expect(report).toContain(
    'An unknown writer changed Deployment `checkout`\n  - `spec.replicas`: `2` → `9`\n',
  );
  expect(report).toContain('scaler changed Deployment `checkout` (2 times)\n  - `spec.replicas`: `9` → `3`');
  expect(report).not.toContain('## Changed by hand');
});

test('a rollout that nobody is known for accuses no unknown writer', () => {
  expect(told(entry('03:00', undefined, field(1, 2), { origin: 'rollout', revision: 4 }))).toContain(
    '**03:00** Deployment `checkout` was rolled out (revision 4)',
  );
});

test('a commit that no write is known for does not read as one', () => {
  const commit = { origin: 'git', user: 'ops', commit: { id: 'a'.repeat(40) } };
  expect(told(entry('03:00', undefined, field(1, 2), commit))).toContain(
    'ops committed a change to Deployment',
  );
});

const holding = (time, manager, value) =>
  entry(time, manager, field(undefined, value), { origin: undefined, held: true });

test('managedFields does not repeat a rollout, but adds a value that came after it', () => {
  const rollout = entry('03:00', 'kubectl-set', field(1, 2), { origin: 'rollout' });
  expect(digest([rollout], [holding('03:00', 'kubectl-set', 2)])).toMatchObject([{ origin: 'rollout' }]);
  expect(digest([rollout], [holding('04:00', 'kubectl-set', 3)])[1].changes).toMatchObject([{ after: 3 }]);
});

test.for([
  [field(undefined, 2, { op: 'add' }), '(not set) → `2`'],
  [field(2, undefined, { op: 'remove' }), '`2` → (removed)'],
  [field('', 'a'), '`""` → `a`'],
  [field(1, 5, { through: [2, 3, 4] }), '`1` → (3 others) → `5`'],
  [field(undefined, undefined, { withheld: 'secret' }), 'set (a Secret’s value)'],
  [field('a=1\nb=2\nc=3\n', 'a=1\nb=5\nc=3\n'), '`- b=2`, `+ b=5`'],
  [field(`${'x'.repeat(200)}1`, `${'x'.repeat(200)}2`), `\`…${'x'.repeat(60)}1\` → \`…${'x'.repeat(60)}2\``],
])('values, case %#', ([change, text]) => {
  expect(told(entry('03:00', 'ci', change)).split('`spec.replicas`: ')[1]).toBe(text);
});

test.for([
  [{}, 'No end set'],
  [{ until: at('10:00') }, 'Until 10:00'],
  [{ until: '2026-03-01T23:00:00Z' }, 'Overdue since 1 Mar 23:00'],
  [{ untilLanded: true }, 'Until its fix is merged'],
  [{ state: 'undone', until: at('10:00') }, 'No longer in force'],
])('a pause with %j', ([terms, lead]) => {
  const pause = { ref: object, state: 'paused', effect: 'It stops.', protects: [], by: 'admin', ...terms };
  expect(written({ paused: [pause] })).toContain(`- **${lead}:** Deployment \`checkout\`, paused by admin`);
});

test('the next person is told who ends a timed pause', () => {
  const pause = { ref: object, state: 'paused', effect: 'It stops.', protects: [] };
  expect(written({ paused: [{ ...pause, until: at('10:00') }] })).toContain('`kadastre resume --expired`');
  expect(written({ paused: [pause] })).not.toContain('--expired');
});

test("Kadastre's Event gives the user, and managedFields the value", () => {
  const note = 'admin changed spec.replicas: load';
  const event = entry('03:00', 'kadastre-edit', undefined, {
    origin: 'event',
    event: 'note',
    user: 'admin',
    note,
    changes: [],
  });
  expect(written({ changes: digest([event], [holding('03:00', 'kadastre-edit', 4)]) })).toContain(
    `## Changed by hand\n\n- **03:00** Deployment \`checkout\`, in Kadastre: ${note}\n  - holds \`spec.replicas\`: \`4\`\n\n`,
  );
});

test('a busy night keeps the latest changes, and counts the rest', () => {
  const report = told(
    ...Array.from({ length: 50 }, (_, index) => entry(`03:${10 + index}`, `ci-${index}`, field(1, 2))),
  );
  expect(report).toContain('- 40 earlier ones are left out.\n- **03:50** ci-40 ');
});

test('an empty report says what it did not see', () => {
  const gaps = gapsWithin(
    [{ from: at('05:00'), to: at('09:00') }, { to: at('01:00') }, { to: from }],
    from,
    to,
  );
  const report = written({
    gaps: gaps.map((gap) => Object.assign(gap, { namespace: 'shop' })),
    unread: [{ what: 'ConfigMap', forbidden: true, message: 'no' }],
  });
  expect(report).toContain('Found in what could be read: no problem');
  expect(report).toContain('not recorded from 1 Mar 20:00 to 01:00 and from 05:00 to 08:00.');
  expect(report).toContain('No right to read `ConfigMap`.');
});
