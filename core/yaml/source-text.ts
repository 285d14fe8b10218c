import { Failure } from '#core/api/failure.ts';
import { type Budget, describeExcess, type Limits } from './limits.ts';

/** The text being read, which can place an offset on its line, and counts what reading it costs. */
export class SourceText {
  /** Ends with a line break and has no lone CR, as kubectl sees it. Offsets are those of the original. */
  readonly text: string;
  readonly #lineStarts = [0];
  readonly #budget: Budget;

  constructor(original: string, budget: Budget) {
    this.#budget = budget;
    if (original.length > budget.limits.characters) throw this.#excess('characters', 0);
    const piece = /\r\n?|\n|\\.|''/g;
    while (piece.test(original)) {
      const end = piece.lastIndex;
      this.spend('pieces', 1, end - 1);
      if (original[end - 1] === '\n' || original[end - 1] === '\r') this.#lineStarts.push(end);
    }
    const text = original.replaceAll(/\r(?!\n)/g, '\n');
    this.text = text.endsWith('\n') ? text : `${text}\n`;
  }

  lineAt(offset: number): number {
    let [low, high] = [1, this.#lineStarts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  columnAt(offset: number): number {
    const start = this.#lineStarts[this.lineAt(offset) - 1] ?? 0;
    return offset - start - (this.text[start] === '\ufeff' ? 1 : 0);
  }

  /** The first offset from this one that is not in white space or a comment. */
  skipBlank(offset: number): number {
    for (let at = offset; ; at++) {
      if (this.text[at] === '#') at = this.text.indexOf('\n', at);
      else if (!isBlank(this.text[at])) return at;
    }
  }

  /** Where the white space before this offset starts. */
  trimBack(offset: number): number {
    let at = offset;
    while (isBlank(this.text[at - 1])) at--;
    return at;
  }

  /** Where what a sticky pattern matches at this offset ends. */
  skip(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }

  spend(cost: keyof Limits, amount: number, offset: number): void {
    if (!this.#budget.spend(cost, amount)) throw this.#excess(cost, offset);
  }

  /** The message must not quote a value, which may be a Secret's. */
  failure(offset: number, message: string, code: 'invalid' | 'too-large' = 'invalid'): Failure {
    return failureOnLine(this.lineAt(offset), message, code);
  }

  #excess(cost: keyof Limits, offset: number): Failure {
    return this.failure(offset, describeExcess(this.#budget.limits, cost), 'too-large');
  }
}

const isBlank = (character: string | undefined): boolean =>
  character === ' ' || character === '\n' || character === '\r' || character === '\t';

export function failureOnLine(
  line: number,
  message: string,
  code: 'invalid' | 'too-large' = 'invalid',
): Failure {
  return new Failure(code, `Line ${line}: ${message}`, { problems: [{ line, message }] });
}
