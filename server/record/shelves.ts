import { createHash } from 'node:crypto';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { beyond, type Files, newestFirst } from './files.ts';
import type { FileInfo } from './folder.ts';
import { nextStamp, SegmentWriter } from './segments.ts';

// A shelf is a log in which the latest line of each key counts. It is compacted whenever it has doubled.

const KEPT = 'kept';
const SEGMENTS = 256;
/** So that the first listing of a large namespace is never all in memory as text. */
const LINES_AT_ONCE = 200;
/** Reached only while nothing can be written. */
const MOST_UNWRITTEN = 100_000;
/** Another process's segment is left alone until it has been still for so long. */
const IDLE_MS = 60_000;

/** A line has this, a tab, and the value, or nothing for a key that was forgotten. */
type Header = [key: string, stamp: number];

interface ShelfLimits {
  keptBytes: number;
  ageMs: number;
}

interface Kept {
  stamp: number;
  value: Json | undefined;
}

function split(line: string): [...Header, json: string] {
  const tab = line.indexOf('\t');
  return [...(JSON.parse(line.slice(0, tab)) as Header), line.slice(tab + 1)];
}

class Shelf {
  readonly unwritten = new Map<string, Kept>();
  readonly #subfolder: string;
  readonly #writer: SegmentWriter;
  readonly #limits: ShelfLimits;
  /** What may be appended before the next compaction. */
  #allowance: number;

  constructor(name: string, limits: ShelfLimits) {
    this.#subfolder = `${KEPT}/${createHash('sha256').update(name).digest('hex').slice(0, 32)}`;
    this.#limits = limits;
    this.#allowance = limits.keptBytes / SEGMENTS;
    this.#writer = new SegmentWriter(this.#subfolder, this.#allowance);
  }

  async write(files: Files, values: [string, Kept][]): Promise<number> {
    let written = 0;
    for (let start = 0; start < values.length; start += LINES_AT_ONCE) {
      const batch = values.slice(start, start + LINES_AT_ONCE);
      const lines = batch.map(
        ([key, { stamp, value }]) =>
          `${JSON.stringify([key, stamp])}\t${value === undefined ? '' : stringifyJson(value)}`,
      );
      written += await this.#writer.append(files, lines);
      for (const [key, kept] of batch) if (this.unwritten.get(key) === kept) this.unwritten.delete(key);
    }
    this.#allowance -= written;
    if (this.#allowance < 0)
      this.#allowance = (await this.#compact(files)) + this.#limits.keptBytes / SEGMENTS;
    return written;
  }

  /** Copies the lines that count out of each segment, and removes it. Returns their size. */
  async #compact(files: Files): Promise<number> {
    this.#writer.close();
    const segments = (await files.list(this.#subfolder)).sort((a, b) => a.modified - b.modified);
    const latest = new Map<string, number>();
    const copies = new Map<string, number>();
    for (const { path } of segments) {
      for (const [key, stamp] of (await files.lines(path)).map(split)) {
        latest.set(key, Math.max(stamp, latest.get(key) ?? this.#oldestStamp()));
        copies.set(key, (copies.get(key) ?? 0) + 1);
      }
    }
    const counts = (line: string): boolean => {
      const [key, stamp, json] = split(line);
      const others = (copies.get(key) ?? 1) - 1;
      copies.set(key, others);
      // That a key was forgotten must be said for as long as an older value is about.
      return stamp >= (latest.get(key) ?? 0) && (json !== '' || others > 0);
    };
    const isFree = (file: FileInfo): boolean =>
      this.#writer.wrote(file) || file.modified < Date.now() - IDLE_MS;
    let copied = 0;
    for (const { path } of segments.filter(isFree)) {
      copied += await this.#writer.append(files, (await files.lines(path)).filter(counts));
      await files.remove(path);
    }
    return copied;
  }

  #oldestStamp(): number {
    return (Date.now() - this.#limits.ageMs) * 1000;
  }

  async read(files: Files | undefined): Promise<Map<string, Json>> {
    const latest = new Map(this.unwritten);
    const done = new Set<string>();
    // The second listing has what a compaction moved during the first.
    for (let round = 0; files && round < 2; round++) {
      for (const { path, size } of (await files.list(this.#subfolder)).sort(newestFirst)) {
        if (done.has(`${path} ${size}`)) continue;
        done.add(`${path} ${size}`);
        for (const [key, stamp, json] of (await files.lines(path)).map(split)) {
          if (stamp <= (latest.get(key)?.stamp ?? this.#oldestStamp())) continue;
          latest.set(key, { stamp, value: json ? parseJson(json) : undefined });
        }
      }
    }
    return new Map(
      [...latest].flatMap(([key, { value }]) => (value === undefined ? [] : [[key, value] as const])),
    );
  }
}

/** The segments that must go. Small shelves take their share of the room first, so that a large one pushes out only its own. */
export async function keptBeyond(files: Files, bytes: number, ageMs: number): Promise<FileInfo[]> {
  const sizeOf = (segments: FileInfo[]): number => segments.reduce((sum, { size }) => sum + size, 0);
  const shelves = await Promise.all((await files.subfolders(KEPT)).map((each) => files.list(each)));
  let room = bytes;
  return shelves
    .sort((a, b) => sizeOf(a) - sizeOf(b))
    .flatMap((segments, index) => {
      const going = beyond(segments, room / (shelves.length - index), ageMs);
      room -= sizeOf(segments) - sizeOf(going);
      return going;
    });
}

export class Shelves {
  readonly #limits: ShelfLimits;
  readonly #all = new Map<string, Shelf>();
  /** In the order of their first unwritten value. */
  readonly #changed = new Set<Shelf>();

  constructor(limits: ShelfLimits) {
    this.#limits = limits;
  }

  keep(name: string, key: string, value: Json | undefined): void {
    const shelf = this.#all.get(name) ?? new Shelf(name, this.#limits);
    this.#all.set(name, shelf);
    this.#changed.add(shelf);
    const { unwritten } = shelf;
    unwritten.set(key, { stamp: nextStamp(), value });
    if (unwritten.size > MOST_UNWRITTEN) unwritten.delete(unwritten.keys().next().value ?? key);
  }

  /** Takes the unwritten values as they are now, to be written once the entries that led to them are. That returns their size. */
  snapshot(): (files: Files) => Promise<number> {
    const all = [...this.#changed].map((shelf) => ({ shelf, values: [...shelf.unwritten] }));
    return async (files) => {
      let written = 0;
      for (const { shelf, values } of all) {
        written += await shelf.write(files, values);
        if (shelf.unwritten.size === 0) this.#changed.delete(shelf);
      }
      return written;
    };
  }

  read(files: Files | undefined, name: string): Promise<Map<string, Json>> {
    return (this.#all.get(name) ?? new Shelf(name, this.#limits)).read(files);
  }
}
