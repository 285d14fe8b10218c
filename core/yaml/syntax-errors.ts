import { type CST, type Document, type ErrorCode, visit, type YAMLError } from 'yaml';

const QUOTE_IT = 'If it is text, put it in quotes.';
const MISALIGNED = 'The indentation does not line up with the lines around it.';
const STRAY_COLON = `A key starts inside another value. Check the indentation, and quote text that contains ": ".`;

const BY_CODE: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: `A value that starts with * or & needs a name after it. ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an unknown escape. Double it, or use single quotes.',
  BAD_INDENT: MISALIGNED,
  BAD_SCALAR_START: `A value starts with a character that YAML reserves. ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: STRAY_COLON,
  BLOCK_IN_FLOW: 'An indented map or list cannot stand inside brackets. Is a comma or a bracket missing?',
  KEY_OVER_1024_CHARS: 'A key is longer than 1024 characters.',
  MULTILINE_IMPLICIT_KEY: 'A key has no colon, or no space after its colon.',
  TAB_AS_INDENT: 'A tab is used to indent. YAML takes only spaces.',
  TAG_RESOLVE_FAILED: `A value that starts with ! is a tag. ${QUOTE_IT}`,
};

/** The parser gives one code to several causes. */
const BY_WORDING: [RegExp, string][] = [
  [/^Missing closing .quote/, 'A quote is not closed.'],
  [/^Flow (map|sequence) .*end with a/, 'A bracket is not closed, or its contents are not indented.'],
  [/^Missing , /, 'A comma is missing between items in brackets.'],
  [/^Implicit map keys need/, 'A key has no colon, or no space after its colon.'],
  [/^Comments must be separated/, 'A comment needs a space before its #.'],
  [/^(Sequence item without|A block sequence may not)/, MISALIGNED],
  [/^Block scalar header/, `Text after | or > must start on the next line. ${QUOTE_IT}`],
];

/** The parser's own messages quote the text, which may be a Secret's, so none is passed on. */
function explain({ code, message }: YAMLError): string {
  return (
    BY_WORDING.find(([wording]) => wording.test(message))?.[1] ??
    BY_CODE[code] ??
    'Something here is out of place. Check the indentation, quotes and brackets.'
  );
}

function isUnclosed(token: CST.Token | undefined): boolean {
  if (token?.type === 'flow-collection')
    return token.end[0]?.source !== (token.start.source === '[' ? ']' : '}');
  if (token?.type !== 'single-quoted-scalar' && token?.type !== 'double-quoted-scalar') return false;
  return token.source.length === 1 || token.source.at(-1) !== token.source[0];
}

/** The parser notices an open quote or bracket where it gives up, which can be many lines further down. */
function offsetOf({ pos: [noticed] }: YAMLError, document: Document.Parsed): number {
  let opened = noticed;
  visit(document, {
    Value(_, { srcToken }) {
      if (srcToken && srcToken.offset < noticed && isUnclosed(srcToken)) opened = srcToken.offset;
    },
  });
  return opened;
}

export function firstSyntaxError(document: Document.Parsed): { offset: number; message: string } | undefined {
  const [first] = document.errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
  return first && { offset: offsetOf(first, document), message: explain(first) };
}
