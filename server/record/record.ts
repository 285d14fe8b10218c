import type { TimelineEntry } from '#core/api/timeline.ts';
import { Coverage, SPANS } from './coverage.ts';
import { ENTRIES, EntryLog, entryOf } from './entry-log.ts';
import { beyond, type Files, filesIn } from './files.ts';
import { type Folder, listBelow } from './folder.ts';
import { keyOf } from './scope.ts';
import { keptBeyond, Shelves } from './shelves.ts';
import type { RecordPage, RecordQuery, RecordStore, Scope } from './store.ts';

export interface Limits {
  entryBytes: number;
  keptBytes: number;
  /** Entries that wait in memory while they cannot be written. */
  waitingBytes: number;
  ageMs: number;
}

const WRITE_AFTER_MS = 500;
const RETRY_AFTER_MS = 5000;
const SWEEP_EVERY_MS = 60 * 60_000;
/** The share of each limit on size that a sweep leaves free, and that may be written before the next. */
const SLACK = 1 / 16;

function describe(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === 'ENOSPC' || code === 'EDQUOT' ? 'The disk is full.' : message.replace(/\.?$/, '.');
}

/** A record in the folder that `open` finds. That is asked at the first use, and again until it answers. */
export function createRecord(open: () => Promise<Folder>, limits: Limits): RecordStore {
  const [log, coverage, shelves] = [new EntryLog(limits.entryBytes), new Coverage(), new Shelves(limits)];
  const faults = new Map<string, string>();
  const trouble: { reading?: string; writing?: string } = {};
  const unswept = { entries: 0, kept: 0, since: 0 };
  let opened: Promise<Files> | undefined;
  let writing = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  function openFiles(): Promise<Files> {
    opened ??= open().then(
      (folder) => filesIn(folder, (file, fault) => (fault ? faults.set(file, fault) : faults.delete(file))),
      (error: unknown) => {
        opened = undefined;
        throw error;
      },
    );
    return opened;
  }

  /** If the files cannot be read, the answer is from what has not been written yet. */
  async function reading<Result>(read: (files?: Files) => Promise<Result>): Promise<Result> {
    try {
      const result = await read(await openFiles());
      trouble.reading = undefined;
      return result;
    } catch (error) {
      trouble.reading = `The record cannot be read, so changes may be missing. ${describe(error)}`;
      return read();
    }
  }

  /** `writeSpans` comes before any removal, so that a kill cannot leave a span that vouches for entries that are gone. */
  async function sweep(files: Files, writeSpans: (files: Files) => Promise<void>): Promise<void> {
    const { entryBytes, keptBytes, ageMs } = limits;
    const segments = beyond(await listBelow(files, ENTRIES), entryBytes * (1 - SLACK), ageMs);
    if (segments[0]) coverage.lose('removed', 0, Math.min(segments[0].modified, Date.now()));
    await writeSpans(files);
    const others = [
      ...(await keptBeyond(files, keptBytes * (1 - SLACK), ageMs)),
      ...beyond(await files.list(SPANS), Infinity, ageMs),
    ];
    for (const { path } of [...segments, ...others]) await files.remove(path);
    Object.assign(unswept, { entries: 0, kept: 0, since: Date.now() });
  }

  const isSweepDue = (): boolean =>
    unswept.entries > limits.entryBytes * SLACK ||
    unswept.kept > limits.keptBytes * SLACK ||
    Date.now() - unswept.since > SWEEP_EVERY_MS;

  /** Entries go first. Whenever this is cut short, the files claim no more than they hold. */
  async function write(): Promise<void> {
    try {
      const files = await openFiles();
      const [writeKept, writeSpans] = [shelves.snapshot(), coverage.snapshot()];
      unswept.entries += await log.write(files);
      unswept.kept += await writeKept(files);
      await (isSweepDue() ? sweep(files, writeSpans) : writeSpans(files));
      trouble.writing = undefined;
    } catch (error) {
      trouble.writing = `The record cannot be saved, so the latest changes are only in memory. ${describe(error)}`;
      writeSoon();
    }
  }

  function flush(): Promise<void> {
    if (!timer) return writing;
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(write);
    return writing;
  }

  function writeSoon(): void {
    timer ??= setTimeout(() => void flush(), trouble.writing ? RETRY_AFTER_MS : WRITE_AFTER_MS).unref();
  }

  async function page(
    files: Files | undefined,
    scope: Scope | undefined,
    query: RecordQuery,
  ): Promise<RecordPage> {
    const { limit, since, matches = () => true } = query;
    const entries: TimelineEntry[] = [];
    let awaited = query.before;
    for await (const rows of log.newestFirst(
      files,
      scope && keyOf(scope),
      since ? Date.parse(since) : -Infinity,
    )) {
      for (const row of rows) {
        const entry = awaited === undefined ? entryOf(row) : undefined;
        if (row.id === awaited) awaited = undefined;
        if (!entry || !matches(entry)) continue;
        if (entries.length === limit) return { entries, more: true };
        entries.push(entry);
      }
    }
    return { entries, more: false };
  }

  function damage(): string | undefined {
    const [first] = faults;
    if (!first) return undefined;
    const others = faults.size > 1 ? `, as one of ${faults.size} such files` : '';
    return `${first.join(' ')}${others}, so changes may be missing. It is safe to delete.`;
  }

  return {
    isFound: () => openFiles().then(Boolean, () => false),
    append(entries) {
      for (const entry of entries) log.add(entry);
      const lost = log.shed(trouble.writing ? limits.waitingBytes : limits.entryBytes);
      for (const time of lost) coverage.lose('unwritten', time, time + 1);
      writeSoon();
    },
    cover(scope, from, to) {
      coverage.cover(keyOf(scope), Date.parse(from), Date.parse(to));
      writeSoon();
    },
    keep(shelf, key, value) {
      shelves.keep(shelf, key, value);
      writeSoon();
    },
    read: (scope, query) => reading((files) => page(files, scope, query)),
    gaps: (scope, now = new Date(), liveSince) =>
      reading((files) =>
        coverage.gaps(files, keyOf(scope), now.getTime(), limits.ageMs, liveSince?.getTime()),
      ),
    kept: (shelf) => reading((files) => shelves.read(files, shelf)),
    flush,
    warnings: () => [trouble.writing, trouble.reading, damage()].filter((each) => each !== undefined),
  };
}
