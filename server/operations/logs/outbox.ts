import type { LogChunk } from '#core/api/logs.ts';

/** In characters of JSON, roughly. An update of this size takes a page a few milliseconds. */
const UPDATE_SIZE = 400_000;
const LINE_OVERHEAD = 60;
const STYLE_SIZE = 40;
/** Fewer full updates in a row are a burst, which passes by itself. */
const BEHIND_AFTER = 10;

const sizeOf = ({ lines }: LogChunk): number =>
  lines.reduce(
    (sum, { text, styles = [] }) => sum + LINE_OVERHEAD + text.length + STYLE_SIZE * styles.length,
    0,
  );

/** Lines that wait for the page. It holds one update's worth, and then at most one more chunk from each writer. */
export class Outbox {
  readonly #queue: { chunk: LogChunk; size: number }[] = [];
  readonly #blocked: (() => void)[] = [];
  #size = 0;
  #fullInARow = 0;

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  get isFull(): boolean {
    return this.#size >= UPDATE_SIZE;
  }

  /** It fills faster than it is emptied. */
  get isBehind(): boolean {
    return this.#fullInARow >= BEHIND_AFTER;
  }

  /** Resolves when the writer may put more. */
  async put(chunk: LogChunk): Promise<void> {
    const size = sizeOf(chunk);
    this.#queue.push({ chunk, size });
    this.#size += size;
    if (this.isFull) await new Promise<void>((resolve) => this.#blocked.push(resolve));
  }

  /** The chunks of the next update. */
  take(): LogChunk[] {
    this.#fullInARow = this.isFull ? this.#fullInARow + 1 : 0;
    const chunks: LogChunk[] = [];
    for (const rest = this.#size - UPDATE_SIZE; this.#size > rest;) {
      const next = this.#queue.shift();
      if (!next) break;
      chunks.push(next.chunk);
      this.#size -= next.size;
    }
    if (!this.isFull) for (const release of this.#blocked.splice(0)) release();
    return chunks;
  }
}
