import type { LogLine } from '#core/api/logs.ts';
import { countOf } from '#core/words.ts';
import { readAnsi } from './ansi.ts';
import { LOG_LIMITS } from './limits.ts';

const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)(?: |$)/;
const LONGEST_TIMESTAMP = '2026-01-01T00:00:00.000000000+00:00 '.length;

/** Splits off a leading timestamp. A kubelet may write it in its Node's time zone, and without trailing zeros. */
export function splitTimestamp(raw: string): { time?: string; rest: string } {
  const [whole = '', seconds, decimals = '', zone] = TIMESTAMP.exec(raw) ?? [];
  const utc = whole && (new Date(`${seconds}${zone}`).toJSON() as string | null);
  if (!utc) return { rest: raw };
  return { time: `${utc.slice(0, 19)}.${decimals.padEnd(9, '0')}Z`, rest: raw.slice(whole.length) };
}

/** Turns a kubelet's text into lines, however it is divided, and never holds more than the start of one. */
export class LineReader {
  #time: string;
  #head = '';
  #length = 0;

  /** A line with no timestamp takes that of the one before it, and the first takes `time`. */
  constructor(time: string) {
    this.#time = time;
  }

  /** What has come since the last line break. */
  get unfinished(): string {
    return this.#head;
  }

  read(text: string): LogLine[] {
    const lines: LogLine[] = [];
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push(this.#finish());
      this.#head += part.slice(0, LONGEST_TIMESTAMP + LOG_LIMITS.lineLength - this.#head.length);
      this.#length += part.length;
    }
    return lines;
  }

  #finish(): LogLine {
    const { time = this.#time, rest } = splitTimestamp(this.#head);
    const kept = rest.slice(0, LOG_LIMITS.lineLength).replace(/\p{Surrogate}$/u, '');
    const cut = this.#length - this.#head.length + rest.length - kept.length;
    [this.#time, this.#head, this.#length] = [time, '', 0];
    const line = { time, ...readAnsi(kept.replace(/\r$/, '')) };
    if (cut > 0) line.text += ` [${countOf(cut, 'more character')} not shown]`;
    return line;
  }
}
