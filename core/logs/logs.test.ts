import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { readAnsi } from './ansi.ts';
import { chooseContainers, loggedContainers } from './containers.ts';
import { Continuation } from './cursor.ts';
import { LOG_LIMITS } from './limits.ts';
import { LineReader } from './lines.ts';
import { LogReplica } from './replica.ts';
import { LogSearch } from './search.ts';
import { LogSelection } from './selection.ts';

const at = (ms) => new Date(Date.UTC(2026, 0, 1) + ms).toISOString().replace('Z', '000000Z');
const texts = (lines) => lines.map(({ text }) => text);
const START = { run: 0, time: '', count: 0 };
const GAP = 'Lines may be missing here.';

describe('lines', () => {
  test('are the same however the text is divided, and their times are in UTC', () => {
    const log =
      '2026-01-01T08:00:00.5+08:00 one\r\n2026-01-01T00:00:01Z \nno time\n2026-13-45T00:00:00Z odd\n';
    for (let cut = 0; cut <= log.length; cut++) {
      const reader = new LineReader('');
      expect([...reader.read(log.slice(0, cut)), ...reader.read(log.slice(cut))]).toEqual([
        { time: at(500), text: 'one' },
        { time: at(1000), text: '' },
        { time: at(1000), text: 'no time' },
        { time: at(1000), text: '2026-13-45T00:00:00Z odd' },
      ]);
    }
  });

  test('a very long one is cut between characters, says so, and is never held whole', () => {
    const reader = new LineReader('');
    reader.read(`${at(0)} x`);
    for (let part = 0; part < 100; part++) reader.read('🙂'.repeat(5000));
    expect(reader.unfinished.length).toBeLessThan(LOG_LIMITS.lineLength + 100);
    const [long, next] = reader.read(`\n${at(1)} next\n`);
    expect(long.text).toBe(`x${'🙂'.repeat(8191)} [983,618 more characters not shown]`);
    expect(next.text).toBe('next');
  });

  test('colours are kept, and no control character is', () => {
    expect(readAnsi('\x1b[1;31mno\x1b[0m <b>\x1b[38;5;33mso\x1b[37m\x1b[2K\tx\x1b]0;title\x07\x9b')).toEqual({
      text: 'no <b>so\tx␛]0;title␇\ufffd',
      styles: [
        { start: 0, end: 2, colour: 'red', bold: true },
        { start: 6, end: 8, colour: 'blue' },
      ],
    });
  });
});

describe('a cursor', () => {
  test('gives each line once through any cuts, though times repeat or run backwards within a second', () => {
    const steps = fc.array(fc.constantFrom(0, 0, 1, -1, 400, 1000), { maxLength: 40 });
    fc.assert(
      fc.property(steps, fc.array(fc.nat(40)), (moves, cuts) => {
        let ms = 100;
        const log = moves.map((move, index) => {
          ms = Math.max(ms + move, ms - (ms % 1000));
          return { time: at(ms), text: String(index) };
        });
        const seen = [];
        let cursor = START;
        for (const cut of [...cuts, Infinity]) {
          const read = new Continuation(cursor);
          const since = Date.parse(read.sinceTime ?? at(0));
          const served = log.filter(({ time }) => Date.parse(time) >= since).slice(0, cut);
          for (const line of served) seen.push(...read.take([line]));
          ({ cursor } = read);
        }
        expect(seen).toEqual(log);
      }),
      { seed: 19, numRuns: 500 },
    );
  });

  test('says so when the log no longer reaches back to it', () => {
    const read = new Continuation({ run: 0, time: at(5), count: 1 });
    expect(texts(read.take([{ time: at(9000), text: 'later' }]))).toEqual([GAP, 'later']);
  });
});

describe("the page's copy", () => {
  const source = (id) => ({ id, pod: id, container: 'app' });
  const chunk = (id, times, text = '') => ({
    source: source(id),
    lines: times.map((ms) => ({ time: at(ms), text: text || `${id}${ms}` })),
    cursor: { run: 0, time: at(times.at(-1)), count: 1 },
  });
  const status = { state: 'live' };

  test("merges by time, and keeps each container's own order", () => {
    const replica = new LogReplica();
    replica.apply({ status, chunks: [chunk('a', [1, 5, 4, 9])] });
    replica.apply({ status, chunks: [chunk('b', [2, 7]), chunk('a', [10])] });
    expect(texts(replica.snapshot.entries)).toEqual(['a1', 'b2', 'a5', 'a4', 'b7', 'a9', 'a10']);
  });

  test('drops the oldest, by count and by size, and counts them', () => {
    const replica = new LogReplica();
    replica.apply({ status, chunks: [chunk('a', [...Array(LOG_LIMITS.lines + 7).keys()])] });
    expect([replica.snapshot.dropped, replica.snapshot.entries[0].text]).toEqual([7, 'a7']);
    replica.apply({ status, chunks: [chunk('a', Array(1500).fill(60_000), 'x'.repeat(16_000))] });
    expect(replica.snapshot.entries).toHaveLength(1000);
  });

  test('a selection equals a filter, whatever is merged in, dropped or shown in its place', () => {
    const times = fc.array(fc.nat(50), { minLength: 1, maxLength: 8 });
    const step = fc.record({ a: times, b: times, drop: fc.nat(6), fresh: fc.nat(9) });
    fc.assert(
      fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
        const passes = ({ text }) => /[0-5]$/.test(text);
        const selection = new LogSelection(passes);
        let replica = new LogReplica();
        for (const { a, b, drop, fresh } of steps) {
          if (fresh === 0) replica = new LogReplica();
          replica.apply({ status, chunks: [chunk('a', a), chunk('b', b)] });
          const { entries, dropped } = replica.snapshot;
          const gone = Math.min(drop, entries.length);
          replica.snapshot = { ...replica.snapshot, entries: entries.slice(gone), dropped: dropped + gone };
          expect(selection.of(replica.snapshot)).toEqual(replica.snapshot.entries.filter(passes));
        }
      }),
      { seed: 1 },
    );
  });

  test('a selection from a full log tests only the new lines', () => {
    let tested = 0;
    const selection = new LogSelection(() => ++tested > 0);
    const replica = new LogReplica();
    for (const times of [[...Array(LOG_LIMITS.lines).keys()], [60_000, 60_001]]) {
      replica.apply({ status, chunks: [chunk('a', times)] });
      selection.of(replica.snapshot);
    }
    expect(tested).toBe(LOG_LIMITS.lines + 2);
  });

  test('marks a gap for a Pod that went while the connection was lost', () => {
    const replica = new LogReplica();
    replica.apply({ status, chunks: [chunk('a', [1]), chunk('b', [2])] });
    replica.interrupt(new Failure('unavailable', 'lost'));
    replica.apply({ status, scope: { sources: [source('b')] } });
    expect(texts(replica.snapshot.entries)).toEqual(['a1', GAP, 'b2']);
    expect(Object.keys(replica.resume().cursors)).toEqual(['b']);
  });
});

test('of hundreds of Pods, those being read stay, then come the failed, then the newest', () => {
  const all = Array.from({ length: 300 }, (_, index) => ({
    metadata: { name: `p${index}`, uid: `p${index}`, creationTimestamp: at(index * 1000) },
    spec: { containers: [{ name: 'app' }] },
    status: {
      containerStatuses: [
        { name: 'app', state: { running: {} }, lastState: index === 7 ? { terminated: {} } : {} },
      ],
    },
  })).flatMap(loggedContainers);
  const chosen = chooseContainers(all, 'latest', (id) => id === 'p3/app').map(({ pod }) => pod);
  expect([chosen.length, ...chosen.slice(0, 3)]).toEqual([LOG_LIMITS.containers, 'p3', 'p7', 'p299']);
});

test('a search is for plain text in any case, across colours, or with "!" for its absence', () => {
  const line = readAnsi('\x1b[31mERROR\x1b[0m (a.b)');
  expect(
    ['r (A.', 'a.c', '(.*)', '!error', '!info'].map((text) => new LogSearch(text).matches(line)),
  ).toEqual([true, false, false, false, true]);
  expect(
    new LogSearch('or (').segments(line).map(({ text, colour, found }) => [text, colour, found]),
  ).toEqual([
    ['ERR', 'red', false],
    ['OR', 'red', true],
    [' (', undefined, true],
    ['a.b)', undefined, false],
  ]);
});
