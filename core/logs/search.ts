import type { LogLine, LogStyle } from '#core/api/logs.ts';

export interface Segment extends Pick<LogStyle, 'colour' | 'bold'> {
  text: string;
  found: boolean;
}

/** A short phrase can be in a long line thousands of times. */
const MARKS_A_LINE = 50;

/** A phrase to find, in any case. With a leading "!", the lines without it match. */
export class LogSearch {
  readonly #pattern: RegExp | undefined;
  readonly #negated: boolean;

  constructor(text: string) {
    this.#negated = text.startsWith('!');
    const phrase = text.slice(Number(this.#negated));
    this.#pattern = phrase ? new RegExp(phrase.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'gi') : undefined;
  }

  get isEmpty(): boolean {
    return !this.#pattern;
  }

  matches({ text }: LogLine): boolean {
    return !this.#pattern || text.search(this.#pattern) >= 0 !== this.#negated;
  }

  /** A line's text, divided wherever its style changes or the phrase starts or ends. */
  segments({ text, styles = [] }: LogLine): Segment[] {
    const marks: LogStyle[] = [];
    for (const match of this.#pattern && !this.#negated ? text.matchAll(this.#pattern) : [])
      if (marks.push({ start: match.index, end: match.index + match[0].length }) === MARKS_A_LINE) break;
    const edges = new Set([
      0,
      text.length,
      ...[...styles, ...marks].flatMap(({ start, end }) => [start, end]),
    ]);
    const sorted = [...edges].sort((a, b) => a - b);
    return sorted.slice(0, -1).map((edge, index) => {
      const covers = ({ start, end }: LogStyle): boolean => start <= edge && edge < end;
      const { colour, bold } = styles.find(covers) ?? {};
      return { text: text.slice(edge, sorted[index + 1]), colour, bold, found: marks.some(covers) };
    });
  }
}
