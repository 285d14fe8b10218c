import { loadAll, Schema, Type, YAMLException } from 'js-yaml';
import { scanJson } from '#core/json/scan.ts';
import { MAX_DEPTH } from './limits.ts';
import type { SourceText } from './source-text.ts';
import { explainSyntaxError } from './syntax-errors.ts';
import { type ParserState, type SyntaxNode, TreeBuilder } from './syntax-tree.ts';

/** kubectl refuses these in YAML, or takes them for line breaks that an editor does not show. */
const UNPRINTABLE = /[^\t\n\r\P{Cc}]|[\p{Cs}\u2028\u2029\ufffe\uffff]/u;
const UNPRINTABLE_IN_JSON = /[^\t\n\r -\uffff]/;

/** Takes any tag and gives nothing a type: `Resolver` does that. */
const UNTYPED = new Schema(
  (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true })),
);

export const looksLikeJson = (text: string): boolean => /^\s*\{\s*"/.test(text);

function checkCharacters(source: SourceText): void {
  const offset = source.text.search(looksLikeJson(source.text) ? UNPRINTABLE_IN_JSON : UNPRINTABLE);
  if (offset === -1) return;
  throw source.failure(offset, 'There is a control character. Write it as a \\u escape in double quotes.');
}

/**
 * Where kubectl cuts a stream, to parse each part by itself: after a line of `---`, so that joined files
 * may each start with a byte order mark, and between JSON objects that follow one another, as jq prints them.
 */
function partEnds(source: SourceText): number[] {
  const { text } = source;
  const ends: number[] = [];
  const cut = (offset: number): void => {
    source.spend('nodes', 1, offset - 1);
    ends.push(offset);
  };
  if (looksLikeJson(text)) {
    scanJson(text, (offset, depth) => {
      if (depth === 0 && text[offset] === '}' && text[source.skipBlank(offset + 1)] === '{') cut(offset + 1);
    });
  }
  for (const { index, 0: line } of text.matchAll(/^---[ \t]*(#.*)?\r?\n(?=\ufeff)/gm))
    cut(index + line.length);
  return [...ends.toSorted((a, b) => a - b), text.length];
}

function parsePart(source: SourceText, from: number, to: number): SyntaxNode[] {
  // The parser drops a byte order mark, and counts from there.
  const base = source.text[from] === '\ufeff' ? from + 1 : from;
  const tree = new TreeBuilder(source);
  const options = {
    schema: UNTYPED,
    // It also counts a scalar, and a first key that proves to be a value.
    maxDepth: MAX_DEPTH + 2,
    listener(event: 'open' | 'close', parser: unknown): void {
      const state = parser as ParserState;
      if (event === 'open') tree.opened.push(base + state.position);
      else state.result = tree.close(state, base + state.position);
    },
  };
  try {
    return loadAll(source.text.slice(from, to), null, options).flatMap((root) => tree.nodeOf(root) ?? []);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = Math.min(base + error.mark.position, source.trimBack(to));
    throw explainSyntaxError(error.reason, offset, tree, source);
  }
}

/**
 * The root of each document. js-yaml 4 is the parser because it takes the loose indentation and comments that
 * kubectl takes, which its version 5 and the yaml package refuse, and because a limit can stop it at any node.
 */
export function parseDocuments(source: SourceText): SyntaxNode[] {
  checkCharacters(source);
  return partEnds(source).flatMap((end, index, ends) => parsePart(source, ends[index - 1] ?? 0, end));
}
