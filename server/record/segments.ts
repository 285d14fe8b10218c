import { randomBytes } from 'node:crypto';
import type { FileInfo, Folder } from './folder.ts';
import { toBlock } from './lines.ts';

/** A segment goes as a whole, so this is how much older than the limit a line can get. */
const SEGMENT_MS = 24 * 60 * 60_000;

let lastStamp = 0;

/** The time in microseconds, and greater at each call. It orders the lines of several processes. */
export const nextStamp = (): number => (lastStamp = Math.max(lastStamp + 1, Date.now() * 1000));

/** Appends lines to files that no other process writes. So no lock is needed, and a kill can only cut the last block short. */
export class SegmentWriter {
  readonly #prefix: string;
  readonly #bytes: number;
  #open: (FileInfo & { begun: number }) | undefined;

  constructor(subfolder: string, segmentBytes: number) {
    this.#prefix = `${subfolder}/${randomBytes(6).toString('hex')}-`;
    this.#bytes = segmentBytes;
  }

  wrote({ path }: FileInfo): boolean {
    return path.startsWith(this.#prefix);
  }

  /** The next line starts a new segment. */
  close(): void {
    this.#open = undefined;
  }

  /** The file's time becomes at least `newest`. Returns the size of what was written. */
  async append(folder: Folder, lines: readonly string[], newest = 0): Promise<number> {
    let written = 0;
    for (let next = 0; next < lines.length;) {
      const now = Date.now();
      const open =
        this.#open && this.#open.size < this.#bytes && now - this.#open.begun < SEGMENT_MS
          ? this.#open
          : undefined;
      const segment = open ?? { path: `${this.#prefix}${nextStamp()}`, size: 0, modified: now, begun: now };
      const [first, before] = [next, segment.size];
      while (next < lines.length && segment.size < this.#bytes)
        segment.size += Buffer.byteLength(lines[next++] ?? '') + 1;
      segment.modified = Math.max(segment.modified, now, newest);
      // Nothing may follow a block that a failure has cut short.
      this.close();
      await folder
        .append(segment.path, toBlock(lines.slice(first, next)), segment.modified)
        .catch(async (error: unknown) => {
          // Or each attempt on a full disk would leave an empty file.
          if (!open) await folder.remove(segment.path);
          throw error;
        });
      this.#open = segment;
      written += segment.size - before;
    }
    return written;
  }
}
