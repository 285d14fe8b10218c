import { LineCounter } from 'yaml';
import { Failure } from '#core/api/failure.ts';

/** Text being read, which can place an offset on its line. */
export class SourceText {
  /** Ends with a line break and has no lone CR, as kubectl sees it. Offsets are those of the original. */
  readonly text: string;
  readonly #lines = new LineCounter();

  constructor(original: string) {
    const text = original.replaceAll(/\r(?!\n)/g, '\n');
    this.text = text.endsWith('\n') ? text : `${text}\n`;
    for (let start = 0; start < this.text.length; start = this.text.indexOf('\n', start) + 1) {
      this.#lines.addNewLine(start);
    }
  }

  lineAt(offset: number): number {
    return this.#lines.linePos(offset).line;
  }

  /** The message must not quote a value, which may be a Secret's. */
  failure(offset: number, message: string, code: 'invalid' | 'too-large' = 'invalid'): Failure {
    const line = this.lineAt(offset);
    return new Failure(code, `Line ${line}: ${message}`, { problems: [{ line, message }] });
  }
}
