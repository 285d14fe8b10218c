import type { Failure } from '#core/api/failure.ts';
import { TOO_DEEP } from './limits.ts';
import type { SourceText } from './source-text.ts';

const QUOTE_IT = 'If it is text, put it in quotes.';
export const OPEN_QUOTE = 'A quote is not closed.';
export const EMPTY_KEY = 'A key is empty or null. If it is text, quote it.';
export const NOT_A_KEY = 'A key must be text. Quote a value that starts with {{.';
export const NO_COLON = 'A key has no colon, or no space after its colon.';
const OUT_OF_PLACE = 'Something here is out of place. Check the indentation, quotes and brackets.';

/** Where the parser began each node that it is inside, and the node that it ended last. */
interface Progress {
  opened: number[];
  last?: { start: number };
}

const BY_REASON: [RegExp, string][] = [
  [/^unidentified alias/, `An alias (*) names no anchor above it. ${QUOTE_IT}`],
  [/^name of an/, `A value that starts with * or & needs a name after it. ${QUOTE_IT}`],
  [
    /^(unknown escape|expected hexadecimal)/,
    'A backslash in double quotes starts an unknown escape. Double it, or use single quotes.',
  ],
  [/^tab characters/, 'A tab is used to indent. YAML takes only spaces.'],
  [/^missed comma/, 'A comma is missing between items in brackets.'],
  [/^(a line break is expected|repeat of a)/, `Text after | or > must start on the next line. ${QUOTE_IT}`],
  [/^(can not read|a whitespace character is expected)/, NO_COLON],
  [/\btag\b/, `A value that starts with ! is a tag. ${QUOTE_IT}`],
];

/** The parser calls whatever it cannot place "bad indentation", so the text there has to tell the cause. */
function causeAt(offset: number, { text }: SourceText): string {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  if (text.startsWith('```', offset))
    return 'This is a code fence from Markdown. Remove it, and the one at the end.';
  if (/[@`%]/.test(text.charAt(offset)))
    return `A value starts with a character that YAML reserves. ${QUOTE_IT}`;
  if (before.trim() === '') return 'The indentation does not line up with the lines around it.';
  if (text[offset] !== ':') return OUT_OF_PLACE;
  return `A key starts inside another value. Check the indentation, and quote text that contains ": ".`;
}

function indentAt(offset: number, source: SourceText): number {
  const lineStart = source.text.lastIndexOf('\n', offset - 1) + 1;
  return source.skip(/[ \t]*/y, lineStart) - lineStart;
}

/**
 * The parser's own messages quote the text, which may be a Secret's, so none is passed on. It notices an open quote
 * or bracket, or a missing colon, where it gives up, which can be many lines below the mistake.
 */
export function explainSyntaxError(
  reason: string,
  offset: number,
  { opened, last }: Progress,
  source: SourceText,
): Failure {
  if (reason.startsWith('nesting exceeded')) return source.failure(offset, TOO_DEEP, 'too-large');
  const inside = Math.min(source.skipBlank(opened.at(-1) ?? offset), offset);
  const line = source.lineAt(offset);
  if (reason.endsWith('quoted scalar')) return source.failure(inside, OPEN_QUOTE);

  const hasLeftBrackets =
    reason.startsWith('missed comma') &&
    source.lineAt(inside) < line &&
    indentAt(offset, source) <= indentAt(inside, source);
  if (hasLeftBrackets || reason.endsWith('flow collection'))
    return source.failure(inside, 'A bracket is not closed.');

  const lastStart = Math.min(last?.start ?? offset, offset);
  const noBreakSpace = source.text.slice(lastStart, offset).indexOf(':\u00a0');
  if (noBreakSpace !== -1)
    return source.failure(
      lastStart + noBreakSpace,
      'A no-break space follows the colon, as in text copied from a web page. Type a plain space.',
    );

  const message = BY_REASON.find(([wording]) => wording.test(reason))?.[1] ?? causeAt(offset, source);
  return source.failure(message === NO_COLON ? lastStart : offset, message);
}
