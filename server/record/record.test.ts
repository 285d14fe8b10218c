import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { scratchFolder } from '#test/git.ts';
import { DISK_LIMITS, diskRecord } from './disk.ts';
import { diskFolder, type Folder } from './folder.ts';
import { memoryRecord } from './memory.ts';
import { createRecord } from './record.ts';
import type { RecordStore, Scope } from './store.ts';

const START = Date.now() - 3_600_000;
const at = (second: number) => new Date(START + second * 1000).toISOString();
const ref = (name: string, namespace = 'shop') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  namespace,
  name,
});
const WEB = { object: ref('web') };
const SHOP = { namespace: 'shop' };

const entry = (id: string, second: number, object = ref('web')): TimelineEntry => ({
  id,
  object,
  uid: 'u',
  time: at(second),
  event: 'changed',
  origin: 'recorded',
  changes: [{ pointer: '/spec/note', path: ['f:spec', 'f:note'], op: 'add', after: 'a\tb\né' }],
});
const many = (count: number) =>
  Array.from({ length: count }, (_, n) => entry(`e${n}`, n / 10, ref(`app-${n % 40}`)));

const idsIn = async (record: RecordStore, scope?: Scope, query = {}) =>
  (await record.read(scope, { limit: Infinity, ...query })).entries.map(({ id }) => id);
const onDisk = (root: string, limits = {}, cluster = 'one') =>
  diskRecord(root, async () => cluster, { ...DISK_LIMITS, ...limits });
const allIn = (root: string) =>
  readdirSync(root, { recursive: true }).map((name) => join(root, String(name)));
const filesIn = (root: string, part = '') =>
  allIn(root).filter((path) => statSync(path).isFile() && path.includes(part));
const bytesIn = (root: string, part: string) =>
  filesIn(root, part).reduce((sum, file) => sum + statSync(file).size, 0);

describe.each([
  ['before it is written', () => memoryRecord(), false],
  ['in memory', () => memoryRecord(), true],
  ['on disk', () => onDisk(scratchFolder()), true],
])('%s', (_, open, isFlushed) => {
  async function holding(fill: (record: RecordStore) => void) {
    const record = open();
    fill(record);
    if (isFlushed) await record.flush();
    return record;
  }

  test('entries come newest first, once each, and from their scope alone', async () => {
    const record = await holding((each) => {
      each.append([entry('late', 9), entry('a', 1), entry('b', 1), entry('twin', 2, ref('web', 'shop-2'))]);
      each.append([entry('c', 1, ref('web-2')), entry('a', 5), entry('node', 3, ref('web', ''))]);
    });
    expect(await idsIn(record, { object: { ...ref('web'), apiVersion: 'apps/v2' } })).toEqual([
      'late',
      'b',
      'a',
    ]);
    expect(await idsIn(record, SHOP)).toEqual(['late', 'c', 'b', 'a']);
    expect(await idsIn(record)).toEqual(['late', 'node', 'twin', 'c', 'b', 'a']);
    expect(await idsIn(record, undefined, { since: at(2) })).toEqual(['late', 'node', 'twin']);
  });

  test('pages of a filtered read join up', async () => {
    const record = await holding((each) => each.append(many(200)));
    const query = { limit: 3, matches: ({ object }: TimelineEntry) => object.name === 'app-7' };
    expect(await record.read(SHOP, query)).toMatchObject({
      entries: [{ id: 'e167' }, { id: 'e127' }, { id: 'e87' }],
      more: true,
    });
    expect(await record.read(SHOP, { ...query, limit: 2, before: 'e87' })).toMatchObject({
      entries: [{ id: 'e47' }, { id: 'e7' }],
      more: false,
    });
  });

  test('a value comes back exactly', async () => {
    const big = entry('big', 1);
    big.changes[0]!.before = 9007199254740993n;
    const record = await holding((each) => each.append([big]));
    expect((await record.read(WEB, { limit: 1 })).entries).toEqual([big]);
  });

  test("gaps are what no span covers, and a namespace's span counts for its objects", async () => {
    const record = await holding((each) => {
      each.cover(WEB, at(10), at(15));
      each.cover(WEB, at(10), at(20));
      each.cover(SHOP, at(18), at(30));
      each.cover(WEB, at(40), at(50));
      each.cover({ object: ref('other') }, at(0), at(60));
    });
    expect(await record.gaps(WEB, new Date(at(60)))).toEqual([
      { from: at(50), to: at(60) },
      { from: at(30), to: at(40) },
      { to: at(10) },
    ]);
    expect(await record.gaps(SHOP, new Date(at(25)))).toEqual([{ to: at(18) }]);
    expect(await record.gaps({ namespace: 'else' }, new Date(at(25)))).toEqual([{ to: at(25) }]);
  });

  test('a shelf has the last value of each key', async () => {
    const record = await holding((each) => {
      for (const key of ['../a', 'b', 'c']) each.keep('shelf', key, { n: 1 });
      each.keep('other', 'd', null);
    });
    record.keep('shelf', 'b', { n: 2 });
    record.keep('shelf', 'c', undefined);
    if (isFlushed) await record.flush();
    expect(Object.fromEntries(await record.kept('shelf'))).toEqual({ '../a': { n: 1 }, b: { n: 2 } });
  });
});

test('reading makes nothing, and what writing makes is for the user alone', async () => {
  const root = scratchFolder();
  const record = onDisk(root);
  await Promise.all([idsIn(record), record.gaps(WEB), record.kept('shelf'), record.flush()]);
  expect(allIn(root)).toEqual([]);

  record.append([entry('a', 1)]);
  record.cover(WEB, at(0), at(2));
  record.keep('shelf', 'key', 1);
  await record.flush();
  expect(filesIn(root)).toHaveLength(3);
  expect(allIn(root).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  expect(await idsIn(onDisk(root, {}, 'another'))).toEqual([]);
});

test('two writers share a record, and a change that both saw is there once', async () => {
  const root = scratchFolder();
  const [first, second, all] = [onDisk(root), onDisk(root), many(300)];
  first.append(all.slice(0, 200));
  second.append(all.slice(100));
  first.cover(SHOP, at(0), at(20));
  second.cover(SHOP, at(10), at(30));
  await Promise.all([first.flush(), second.flush()]);
  expect(await idsIn(first, SHOP)).toEqual(all.map(({ id }) => id).toReversed());
  expect(await second.gaps(SHOP, new Date(at(30)))).toEqual([{ to: at(0) }]);
});

test('after a kill, every entry that a span vouches for is there', async () => {
  const root = scratchFolder();
  const writer = `
    import { diskRecord } from '#server/record/disk.ts';
    const record = diskRecord(process.argv[1], async () => 'one');
    for (let n = 1; ; n++) {
      const time = new Date(${START} + n).toISOString();
      record.append([{ id: String(n), object: { ...${JSON.stringify(ref(''))}, name: 'app-' + (n % 40) }, time }]);
      record.cover({ namespace: 'shop' }, '${at(0)}', time);
      if (n % 50 === 0) void record.flush();
      if (n % 10 === 0) await new Promise((resolve) => setTimeout(resolve));
    }`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', writer, root]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const reader = onDisk(root);
  const vouched = async () => Date.parse((await reader.gaps(SHOP))[0]?.from ?? '') - START;
  await expect.poll(vouched, { timeout: 20_000 }).toBeGreaterThan(500);
  child.kill('SIGKILL');
  await once(child, 'exit');

  const count = await vouched();
  const ids = (await idsIn(reader, SHOP)).toReversed();
  expect(ids.slice(0, count)).toEqual(Array.from({ length: count }, (_, n) => String(n + 1)));
  expect(reader.warnings()).toEqual([]);
}, 30_000);

test('a block cut short is passed over, and a damaged one is reported and costs no other', async () => {
  const root = scratchFolder();
  const record = onDisk(root);
  for (const each of [entry('a', 1), entry('b', 2), entry('c', 3)]) {
    record.append([each]);
    await record.flush();
  }
  const [file = ''] = filesIn(root);
  const text = readFileSync(file, 'utf8');
  appendFileSync(file, text.slice(0, 40));
  expect(await idsIn(record, WEB)).toEqual(['c', 'b', 'a']);
  expect(record.warnings()).toEqual([]);

  writeFileSync(file, text.replace(at(2), at(7)));
  expect(await idsIn(record, WEB)).toEqual(['c', 'a']);
  expect(record.warnings()).toEqual([expect.stringContaining(`${file} is damaged`)]);
});

test('with every file overwritten, all is a gap and recording goes on', async () => {
  const root = scratchFolder();
  const earlier = onDisk(root);
  earlier.append([entry('a', 1)]);
  earlier.cover(WEB, at(0), at(2));
  earlier.keep('shelf', 'key', 1);
  await earlier.flush();
  for (const file of filesIn(root)) writeFileSync(file, Buffer.alloc(100));

  const record = onDisk(root);
  record.append([entry('b', 3)]);
  await record.flush();
  expect(await idsIn(record, WEB)).toEqual(['b']);
  expect(await record.gaps(WEB, new Date(at(2)))).toEqual([{ to: at(2) }]);
  expect((await record.kept('shelf')).size).toBe(0);
  expect(record.warnings()).toEqual([expect.stringContaining('3 such files')]);
});

test('on a full disk the latest entries wait in memory, and those that did not fit are a gap', async () => {
  const root = scratchFolder();
  const real = diskFolder(join(root, 'v1', 'one'));
  let isFull = false;
  const filling: Folder = {
    ...real,
    async append(path, text, modified) {
      await real.append(path, isFull ? text.slice(0, 30) : text, modified);
      if (isFull) throw Object.assign(new Error('no space left'), { code: 'ENOSPC' });
    },
  };
  const record = createRecord(async () => filling, { ...DISK_LIMITS, waitingBytes: 900 });
  async function note(second: number) {
    record.append([entry(`e${second}`, second)]);
    record.cover(WEB, at(0), at(second));
    await record.flush();
  }
  await note(1);
  isFull = true;
  for (const second of [2, 3, 4, 5]) await note(second);
  expect(record.warnings()).toEqual([expect.stringContaining('The disk is full.')]);
  expect(await idsIn(record, WEB)).toEqual(['e5', 'e4', 'e1']);
  expect(filesIn(root, 'entries')).toHaveLength(1);
  const other = onDisk(root);
  expect(await other.gaps(WEB, new Date(at(5)))).toEqual([{ from: at(1), to: at(5) }, { to: at(0) }]);

  isFull = false;
  await record.flush();
  expect(await idsIn(other, WEB)).toEqual(['e5', 'e4', 'e1']);
  expect(await other.gaps(WEB, new Date(at(5)))).toEqual([{ from: at(2), to: at(3.001) }, { to: at(0) }]);
  expect([...record.warnings(), ...other.warnings()]).toEqual([]);
});

test('a version is not stored before its entry, or the next run would never see that change', async () => {
  const root = scratchFolder();
  const real = diskFolder(join(root, 'v1', 'one'));
  const append: Folder['append'] = (path, ...rest) =>
    path.startsWith('entries') ? Promise.reject(new Error('killed')) : real.append(path, ...rest);
  const record = createRecord(async () => ({ ...real, append }), DISK_LIMITS);
  record.keep('versions', 'web', 'old');
  await record.flush();
  record.append([entry('e1', 1)]);
  record.keep('versions', 'web', 'new');
  await record.flush();
  expect(await onDisk(root).kept('versions')).toEqual(new Map([['web', 'old']]));
});

test('a folder that cannot be used is reported, and the record works from memory', async () => {
  const root = join(scratchFolder(), 'a-file');
  writeFileSync(root, '');
  const record = onDisk(root);
  record.append([entry('a', 1)]);
  await record.flush();
  expect(await idsIn(record, WEB)).toEqual(['a']);
  expect(record.warnings().join(' ')).toMatch(/cannot be saved.*ENOTDIR.*cannot be read/);
});

test('past the limits on size the oldest goes, and its time becomes a gap', async () => {
  const root = scratchFolder();
  const record = onDisk(root, { entryBytes: 60_000, keptBytes: 4000 });
  record.keep('small', 'oldest', 1);
  const appended: TimelineEntry[] = [];
  for (const each of many(400)) {
    appended.push({ ...each, time: new Date().toISOString() });
    record.append(appended.slice(-1));
    record.cover(SHOP, at(0), appended.at(-1)!.time);
    if (appended.length % 10 > 0) continue;
    record.keep('shelf', each.id, 'x'.repeat(200));
    await record.flush();
  }
  expect(bytesIn(root, '/entries/')).toBeLessThanOrEqual(60_000);
  expect(bytesIn(root, '/kept/')).toBeLessThanOrEqual(4000);
  const reader = onDisk(root);
  const ids = await idsIn(reader, SHOP);
  const [gap] = await reader.gaps(SHOP, new Date(appended.at(-1)!.time));
  expect(ids.length).toBeGreaterThan(100);
  expect(appended.filter(({ id, time }) => !ids.includes(id) && time > gap!.to)).toEqual([]);
  expect((await reader.kept('shelf')).has('e399')).toBe(true);
  expect((await reader.kept('small')).has('oldest')).toBe(true);
});

test('what is past the limit on age goes, in any cluster, and a later format is left alone', async () => {
  const root = scratchFolder();
  for (const cluster of ['one', 'gone']) {
    const earlier = onDisk(root, {}, cluster);
    earlier.append([entry('old', 1)]);
    await earlier.flush();
  }
  const record = onDisk(root);
  await idsIn(record);
  mkdirSync(join(root, 'v2'));
  writeFileSync(join(root, 'v2', 'later'), '');
  const longAgo = new Date(Date.now() - DISK_LIMITS.ageMs - 1000);
  for (const file of filesIn(root)) utimesSync(file, longAgo, longAgo);

  record.append([entry('new', 2)]);
  await record.flush();
  expect(await idsIn(onDisk(root))).toEqual(['new']);
  expect(readdirSync(join(root, 'v1'))).toEqual(['one']);
  expect(filesIn(root, '/v2/')).toHaveLength(1);
});

test('a shelf that two writers keep changing stays small, and has the last value of each key', async () => {
  const root = scratchFolder();
  const limits = { keptBytes: 256_000 };
  const [busy, other] = [onDisk(root, limits), onDisk(root, limits)];
  const expected = new Map<string, string>();
  for (const key of ['theirs', 'forgotten']) other.keep('shelf', key, 'first');
  await other.flush();
  expected.set('theirs', 'first');
  busy.keep('shelf', 'forgotten', undefined);
  for (let n = 0; n < 1500; n++) {
    const [key, value] = [`key-${(n * 7) % 23}`, n % 5 === 0 ? undefined : `${n}`.padEnd(100)];
    busy.keep('shelf', key, value);
    if (value) expected.set(key, value);
    else expected.delete(key);
    if (n % 20 === 19) await busy.flush();
  }
  expect(await onDisk(root, limits).kept('shelf')).toEqual(expected);
  expect(bytesIn(root, '/kept/')).toBeLessThan(20_000);
});
