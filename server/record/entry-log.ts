import { randomBytes } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import { type Files, newestFirst } from './files.ts';
import { type FileInfo, listBelow } from './folder.ts';
import { readLines, toLine } from './lines.ts';
import { keyOf, type ScopeKey } from './scope.ts';

// Entries are appended to segments. Each segment has one writer, so processes need no lock, and a kill can only cut a
// last line short. An object's entries all fall in one bucket, so reading them takes a sixteenth of the record, and no index.

export const ENTRIES = 'entries';
const BUCKETS = 16;
/** A segment goes as a whole, so this is how much older than the limit an entry can get. */
const SEGMENT_MS = 24 * 60 * 60_000;
const TAB = 0x09;

const bucketOf = (key: ScopeKey): string => `${ENTRIES}/${(crc32(key.join('/')) % BUCKETS).toString(16)}`;

/** What a line holds before its entry, so that it can be chosen and ordered without parsing that. */
type Header = [namespace: string, object: string, time: number, order: number, id: string];

export interface Row {
  id: string;
  time: number;
  /** Grows with each entry that is appended. */
  order: number;
  json: Buffer;
}

export const entryOf = ({ json }: Row): TimelineEntry =>
  parseJson(json.toString()) as unknown as TimelineEntry;

function rowsOf(lines: Buffer[], key: ScopeKey | undefined): Row[] {
  const start = key ? `${JSON.stringify(key).slice(0, -1)},` : '';
  return lines.flatMap((line) => {
    const tab = line.indexOf(TAB);
    const header = line.toString('utf8', 0, tab);
    if (!header.startsWith(start)) return [];
    const [, , time, order, id] = JSON.parse(header) as Header;
    return { id, time, order, json: line.subarray(tab + 1) };
  });
}

interface Unwritten {
  bucket: string;
  time: number;
  line: string;
}

interface Segment extends FileInfo {
  begun: number;
}

export class EntryLog {
  readonly #segmentBytes: number;
  readonly #segments = new Map<string, Segment>();
  readonly #unwritten = new Set<Unwritten>();
  #order = 0;
  unwrittenBytes = 0;

  constructor(limitBytes: number) {
    this.#segmentBytes = limitBytes / BUCKETS / 8;
  }

  add(entry: TimelineEntry): void {
    const [key, time] = [keyOf({ object: entry.object }), Date.parse(entry.time) || Date.now()];
    this.#order = Math.max(this.#order + 1, Date.now() * 1000);
    const line = toLine(`${JSON.stringify([...key, time, this.#order, entry.id])}\t${stringifyJson(entry)}`);
    this.#unwritten.add({ bucket: bucketOf(key), time, line });
    this.unwrittenBytes += line.length;
  }

  /** Gives up the oldest unwritten entries until the rest fit. Returns the times of those. */
  shed(bytes: number): number[] {
    const times: number[] = [];
    for (const each of this.#unwritten) {
      if (this.unwrittenBytes <= bytes) break;
      this.#forget(each);
      times.push(each.time);
    }
    return times;
  }

  #forget(each: Unwritten): void {
    if (this.#unwritten.delete(each)) this.unwrittenBytes -= each.line.length;
  }

  #segmentIn(bucket: string): Segment {
    const [open, now] = [this.#segments.get(bucket), Date.now()];
    if (open && open.size < this.#segmentBytes && now - open.begun < SEGMENT_MS) return open;
    return { path: `${bucket}/${now}-${randomBytes(6).toString('hex')}`, size: 0, modified: now, begun: now };
  }

  /** Writes what has been added so far, and returns its size. What a failure leaves unwritten waits for the next call. */
  async write(files: Files): Promise<number> {
    const [all, bytes] = [[...this.#unwritten], this.unwrittenBytes];
    for (const bucket of new Set(all.map((each) => each.bucket))) {
      const left = all.filter((each) => each.bucket === bucket);
      while (left.length > 0) await this.#append(files, bucket, left);
    }
    return bytes;
  }

  /** Takes from `left` as many as fill the bucket's segment. */
  async #append(files: Files, bucket: string, left: Unwritten[]): Promise<void> {
    const segment = this.#segmentIn(bucket);
    const isNew = segment.size === 0;
    const last = left.findIndex(({ line }) => (segment.size += line.length) >= this.#segmentBytes);
    const taken = left.splice(0, last < 0 ? left.length : last + 1);
    // A reader counts on no entry being newer than its file, even if the cluster's clock is ahead.
    segment.modified = Math.max(segment.modified, Date.now(), ...taken.map(({ time }) => time));
    // Nothing may follow a line that a failure has cut short.
    this.#segments.delete(bucket);
    await files
      .append(segment.path, taken.map(({ line }) => line).join(''), segment.modified)
      .catch(async (error: unknown) => {
        // Or each attempt on a full disk would leave an empty file.
        if (isNew) await files.remove(segment.path);
        throw error;
      });
    this.#segments.set(bucket, segment);
    for (const each of taken) this.#forget(each);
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
    const unwritten = Buffer.from([...this.#unwritten].map(({ line }) => line).join(''));
    const listing = files && (key?.[1] === undefined ? listBelow(files, ENTRIES) : files.list(bucketOf(key)));
    const segments = ((await listing) ?? []).filter(({ modified }) => modified >= since).sort(newestFirst);
    const waiting = new Map<string, Row>();
    const given = new Set<string>();

    let lines = readLines(unwritten).lines;
    for (const next of [...segments, undefined]) {
      for (const row of rowsOf(lines, key)) {
        const isFirst = !given.has(row.id) && row.order < (waiting.get(row.id)?.order ?? Infinity);
        if (isFirst) waiting.set(row.id, row);
      }
      const ready = [...waiting.values()].filter(({ time }) => time > (next?.modified ?? -Infinity));
      for (const { id } of ready) {
        waiting.delete(id);
        given.add(id);
      }
      yield ready.filter(({ time }) => time >= since).sort((a, b) => b.time - a.time || b.order - a.order);
      if (next && files) lines = await files.lines(next.path);
    }
  }
}
