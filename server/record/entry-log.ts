import { crc32 } from 'node:zlib';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import { type Files, newestFirst } from './files.ts';
import { listBelow } from './folder.ts';
import { keyOf, type ScopeKey } from './scope.ts';
import { nextStamp, SegmentWriter } from './segments.ts';

// An object's entries all fall in one bucket, so reading them takes a sixteenth of the record, and needs no index.

export const ENTRIES = 'entries';
const BUCKETS = 16;
const SEGMENTS_IN_A_BUCKET = 8;

const bucketOf = (key: ScopeKey): string => `${ENTRIES}/${(crc32(key.join('/')) % BUCKETS).toString(16)}`;

/** A line has its object's key and this before its entry, so that it can be chosen and ordered without parsing that. */
type Header = [time: number, stamp: number, id: string];

interface Row {
  id: string;
  time: number;
  stamp: number;
  json: string;
}

export const entryOf = ({ json }: Row): TimelineEntry => parseJson(json) as unknown as TimelineEntry;

function rowOf(line: string): Row {
  const start = line.indexOf('\t') + 1;
  const end = line.indexOf('\t', start);
  const [time, stamp, id] = JSON.parse(line.slice(start, end)) as Header;
  return { id, time, stamp, json: line.slice(end + 1) };
}

interface Unwritten {
  bucket: string;
  time: number;
  line: string;
}

export class EntryLog {
  readonly #segmentBytes: number;
  readonly #writers = new Map<string, SegmentWriter>();
  readonly #unwritten = new Set<Unwritten>();
  #unwrittenBytes = 0;

  constructor(limitBytes: number) {
    this.#segmentBytes = limitBytes / BUCKETS / SEGMENTS_IN_A_BUCKET;
  }

  add(entry: TimelineEntry): void {
    const [key, time] = [keyOf({ object: entry.object }), Date.parse(entry.time) || Date.now()];
    const header: Header = [time, nextStamp(), entry.id];
    const line = [JSON.stringify(key), JSON.stringify(header), stringifyJson(entry)].join('\t');
    this.#unwritten.add({ bucket: bucketOf(key), time, line });
    this.#unwrittenBytes += line.length;
  }

  /** Gives up the oldest unwritten entries until the rest fit. Returns the times of those. */
  shed(bytes: number): number[] {
    const times: number[] = [];
    for (const each of this.#unwritten) {
      if (this.#unwrittenBytes <= bytes) break;
      this.#forget(each);
      times.push(each.time);
    }
    return times;
  }

  #forget(each: Unwritten): void {
    if (this.#unwritten.delete(each)) this.#unwrittenBytes -= each.line.length;
  }

  /** Writes what has been added so far, and returns its size. What a failure leaves unwritten waits for the next call. */
  async write(files: Files): Promise<number> {
    const all = [...this.#unwritten];
    let written = 0;
    for (const bucket of new Set(all.map((each) => each.bucket))) {
      const own = all.filter((each) => each.bucket === bucket);
      const writer = this.#writers.get(bucket) ?? new SegmentWriter(bucket, this.#segmentBytes);
      this.#writers.set(bucket, writer);
      // A reader counts on no entry being newer than its file, even if the cluster's clock is ahead.
      const newest = own.reduce((latest, { time }) => Math.max(latest, time), 0);
      written += await writer.append(
        files,
        own.map(({ line }) => line),
        newest,
      );
      for (const each of own) this.#forget(each);
    }
    return written;
  }

  /**
   * Rows in batches, newest first, and each id once. A segment is read only when the caller has taken all that is newer.
   * With no `files`, there are only the unwritten rows.
   */
  async *newestFirst(
    files: Files | undefined,
    key: ScopeKey | undefined,
    since: number,
  ): AsyncGenerator<Row[]> {
    let lines = [...this.#unwritten].map(({ line }) => line);
    const listing = files && (key?.[1] === undefined ? listBelow(files, ENTRIES) : files.list(bucketOf(key)));
    const segments = ((await listing) ?? []).filter(({ modified }) => modified >= since).sort(newestFirst);
    const prefix = key ? JSON.stringify(key).slice(0, -1) : '';
    const seen = new Map<string, Row | undefined>();
    let waiting: Row[] = [];

    for (const next of [...segments, undefined]) {
      for (const row of lines.filter((line) => line.startsWith(prefix)).map(rowOf)) {
        const twin = seen.get(row.id);
        if (twin && row.stamp < twin.stamp) Object.assign(twin, row);
        if (seen.has(row.id)) continue;
        seen.set(row.id, row);
        waiting.push(row);
      }
      const isReady = ({ time }: Row): boolean => time > (next?.modified ?? -Infinity);
      const ready = waiting.filter(isReady);
      waiting = waiting.filter((row) => !isReady(row));
      // A row holds on to the text of its whole block.
      if (next) for (const { id } of ready) seen.set(id, undefined);
      yield ready.filter(({ time }) => time >= since).sort((a, b) => b.time - a.time || b.stamp - a.stamp);
      if (next && files) lines = await files.lines(next.path);
    }
  }
}
