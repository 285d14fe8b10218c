import { Composer, CST, type Document, Lexer, Parser } from 'yaml';
import { LIMIT_MESSAGES, MAX_DEPTH } from './limits.ts';
import type { SourceText } from './source-text.ts';
import { firstSyntaxError } from './syntax-errors.ts';

/** kubectl refuses these in YAML, or takes them for line breaks that an editor does not show. */
const UNPRINTABLE = /[^\t\n\r\P{Cc}]|[\p{Cs}\u2028\u2029\ufffe\uffff]/u;
const UNPRINTABLE_IN_JSON = /[^\t\n\r -\uffff]/;

export const looksLikeJson = (text: string): boolean => /^\s*\{\s*"/.test(text);

function checkCharacters(source: SourceText): void {
  const offset = source.text.search(looksLikeJson(source.text) ? UNPRINTABLE_IN_JSON : UNPRINTABLE);
  if (offset === -1) return;
  throw source.failure(offset, 'There is a control character. Write it as a \\u escape in double quotes.');
}

/** Feeds the parser token by token, to stop it before deep nesting overflows its stack. */
function* tokensOf(source: SourceText): Generator<CST.Token> {
  const parser = new Parser();
  const json = looksLikeJson(source.text);
  let previous = '';
  for (const lexeme of new Lexer().lex(source.text)) {
    // Like kubectl, take JSON objects that follow one another, as jq prints them.
    if (json && previous === '}' && lexeme === '{' && parser.stack.length <= 2) {
      yield* parser.end();
      yield* parser.next(CST.DOCUMENT);
    }
    yield* parser.next(lexeme);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) {
      throw source.failure(parser.offset - 1, LIMIT_MESSAGES.depth, 'too-large');
    }
    if (json && lexeme.trim() !== '') previous = lexeme;
  }
  yield* parser.end();
}

/** The parser reports each token after a stray one as an error too, and the first says enough. */
function* untilError(tokens: Iterable<CST.Token>): Generator<CST.Token> {
  for (const token of tokens) {
    yield token;
    if (token.type === 'error') return;
  }
}

/** Syntax only: every scalar is still a string, and aliases and merge keys are left as written. */
export function parseDocuments(source: SourceText): Document.Parsed[] {
  checkCharacters(source);
  const composer = new Composer({
    schema: 'failsafe',
    resolveKnownTags: false,
    keepSourceTokens: true,
    // The library's check takes quadratic time.
    uniqueKeys: false,
  });
  const documents = [...composer.compose(untilError(tokensOf(source)), true, source.text.length)];
  for (const document of documents) {
    const error = firstSyntaxError(document);
    if (error) throw source.failure(error.offset, error.message);
  }
  return documents;
}
