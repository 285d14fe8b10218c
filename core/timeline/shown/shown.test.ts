import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changeLines } from '#core/draft/change-lines.ts';
import { diff } from '#core/edit/diff.ts';
import { changesFrom } from '#core/timeline/remembered/changes.ts';
import { layOut } from './lanes.ts';
import { lastValues } from './last-values.ts';
import { withOwnEdits } from './own-edits.ts';
import { rowsOf } from './rows.ts';
import { withSide } from './sides.ts';
import { changesOfEdit, revertOf } from './texts.ts';

const shape = { fields: { env: { keys: ['name'] }, tags: { set: true } } };
const changes = (before, after) => changesFrom(diff(before, after, shape));
const at = (minute) => new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString();
const entry = (minute, manager, before = {}, after = {}, more = {}) => ({
  id: `${minute}`,
  uid: 'u',
  time: at(minute),
  event: 'changed',
  origin: 'recorded',
  manager,
  changes: changes(before, after),
  ...more,
});

describe('a revert', () => {
  const letter = fc.constantFrom('a', 'b', 'c', 'd', 'e');
  const some = { minLength: 1 };
  const object = fc.record(
    {
      kind: fc.constant('Thing'),
      env: fc.uniqueArray(fc.record({ name: letter, value: letter }, { requiredKeys: ['name'] }), {
        ...some,
        selector: ({ name }) => name,
      }),
      tags: fc.uniqueArray(letter, some),
      args: fc.array(letter),
      labels: fc.dictionary(letter, letter, { minKeys: 1 }),
    },
    { requiredKeys: ['kind'] },
  );

  test('gives back the earlier object, with its lists in their order', () => {
    fc.assert(
      fc.property(object, object, (before, after) => {
        expect(withSide(after, shape, changes(before, after), 'before')).toEqual(before);
        expect(withSide(after, shape, changes(before, after), 'after')).toEqual(after);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('keeps what was changed later', () => {
    const live = { shape, yaml: 'a: 2\nlater: true\n' };
    expect(revertOf(changes({ a: 1 }, { a: 2 }), live)).toEqual({ base: live, text: 'a: 1\nlater: true\n' });
  });

  test('of a field that has changed again starts from the old value, so that the review asks', () => {
    const { base, text } = revertOf(changes({ a: 1 }, { a: 2 }), { shape, yaml: 'a: 3\n' });
    expect([base.yaml, text]).toEqual(['a: 2\n', 'a: 1\n']);
  });

  test('leaves a field whose value was not kept', () => {
    const withheld = [{ op: 'replace', path: ['f:a'], pointer: '/a', withheld: 'size' }];
    expect(withSide({ a: 1, b: 1 }, shape, withheld, 'before')).toEqual({ a: 1, b: 1 });
  });
});

describe('the lanes', () => {
  const now = Date.parse(at(60));
  const statesOf = ({ stretches }) =>
    stretches.map(({ recorded, paused }) => `${recorded ? 'recorded' : 'gap'}${paused ? ' paused' : ''}`);

  test('show each gap and pause, and a short stretch beside a long one', () => {
    const drawn = layOut({
      entries: [
        entry(40, 'a', {}, {}, { event: 'resumed' }),
        entry(30, 'a', {}, {}, { event: 'paused' }),
        entry(-100_000, 'helm'),
      ],
      gaps: [{ to: at(10) }, { from: at(35), to: at(36) }],
      recording: true,
      pausedSince: [at(59)],
      now,
    });
    expect(statesOf(drawn).join()).toBe(
      'gap,recorded,recorded paused,gap paused,recorded paused,recorded,recorded paused',
    );
    expect(Math.min(...drawn.stretches.map(({ width }) => width))).toBeGreaterThan(0.07);
    const [first, , pause] = drawn.stretches;
    expect(drawn.lanes.map(({ name }) => name)).toEqual(['a', 'Helm']);
    expect(drawn.lanes[0].marks[0].at).toBe(pause.left);
    expect(drawn.lanes[1].marks[0].at).toBeLessThan(first.width);
  });

  test('do not show the time since the last reading as recorded, if nothing records', () => {
    const gaps = [{ to: at(10) }, { from: at(20), to: at(59) }];
    expect(statesOf(layOut({ entries: [], gaps, recording: false, now }))).toEqual([
      'gap',
      'recorded',
      'gap',
    ]);
  });

  test('hold each of 10,000 entries once, in few marks, even ahead of the clock', () => {
    const entries = Array.from({ length: 10_000 }, (_, index) => entry(10_000 - index, `m${index % 20}`));
    const { lanes } = layOut({ entries, gaps: [], pausedSince: [], now });
    const marks = lanes.flatMap((lane) => lane.marks);
    expect(lanes.at(-1).name).toBe('13 others');
    expect(marks.length).toBeLessThan(500);
    expect(marks.flatMap((mark) => mark.entries)).toHaveLength(10_000);
    expect(marks.filter((mark) => !(mark.at >= 0 && mark.at <= 1))).toEqual([]);
  });
});

test('a row names the change that it set back, if another writer made it, and gaps stand between rows', () => {
  const [one, two] = [{ n: 1 }, { n: 2 }];
  const entries = [
    entry(9, undefined, two, one),
    entry(7, 'b', one, two),
    entry(5, 'b', two, one),
    entry(1, 'a', one, two),
  ];
  const rows = rowsOf(entries, [{ to: at(0) }, { from: at(2), to: at(4) }]);
  expect(
    rows.map((row) => (row.gap ? 'gap' : `${row.id}${row.reverts ? ` reverts ${row.reverts.id}` : ''}`)),
  ).toEqual(['9', '7', '5 reverts 1', 'gap', '1', 'gap']);
});

test('Events in a row fold into one, but not with a write that an Event tells of', () => {
  const event = (minute, user?) => entry(minute, undefined, {}, {}, { origin: 'event', event: 'note', user });
  const rows = rowsOf([event(4), event(3), event(2, 'admin'), event(1)], []);
  expect(rows.map(({ events }) => events?.length)).toEqual([2, undefined, 1]);
});

test('an edit of this browser joins the entry that recorded it, or becomes one', () => {
  const own = (minute, from, to) => {
    const undo = { earlier: { yaml: `size: ${from}\n` }, written: `size: ${to}\n` };
    const edit = { at: at(minute), uid: 'u', fields: [{ name: 'size' }], undo };
    return { edit, changes: changesOfEdit(undo, shape) };
  };
  const recorded = [entry(9, 'kadastre-edit', { size: 3 }, { size: 4 }), entry(2, 'other')];
  const [sameMinute, itself] = [own(9, 4, 5), own(9, 3, 4)];
  const { entries, edits } = withOwnEdits(recorded, [sameMinute, itself, own(1, 1, 2)], {});
  expect(edits.get('9')).toBe(itself.edit);
  expect(entries.map((each) => each.changes[0]?.after)).toEqual([4, 5, undefined, 2]);
});

test('a field’s last values include those inside a larger change', () => {
  const env = (value) => ({ env: [{ name: 'A', value }] });
  const entries = [
    entry(3, 'helm', env('x'), env('z')),
    entry(2, 'a', { b: 1 }, { b: 2 }),
    entry(1, undefined, {}, env('x')),
  ];
  const found = lastValues(entries, ['f:env', 'k:{"name":"A"}', 'f:value'], 0);
  expect(found.map(({ writer, values }) => `${writer}: ${values}`)).toEqual([
    'Helm: x → z',
    'Unknown writer: not set → x',
  ]);
});

test.each([
  [{ before: 1, after: '1' }, ['- size: 1', '+ size: "1"']],
  [{ before: 3, through: [4, 7], after: 6 }, ['  size: 3 → 4 → 7 → 6']],
  [{ after: { a: 1 } }, ['  size:', '+   a: 1']],
  [{ withheld: 'secret' }, ['  size: changed. A Secret’s values are not kept.']],
])('a change of %j is shown with its field', (values, lines) => {
  const shown = changeLines({ op: 'replace', path: ['f:size'], ...values });
  expect(shown.map(({ sign, text }) => `${sign} ${text}`)).toEqual(lines);
});
