import { isFailure } from '#core/api/failure.ts';
import { isObject, type Json, type JsonObject, member, stringAt } from '#core/json/value.ts';
import { HIDDEN, isSecret } from '#core/secrets/mask.ts';
import { hiddenIn, scrub } from '#core/secrets/scrub.ts';
import { mapYamlDocuments } from '#core/yaml/source-map.ts';
import type { SourceNode } from '#core/yaml/source-node.ts';

const NAMES_A_SECRET = /\bkind"?\s*:\s*["']?Secret\b/;
const NAMES_DATA = /\b(data|stringData)\b/;
/** A shorter line of a value, such as a closing brace, cannot be told from the text around it. */
const SHORTEST_LINE = 4;

type Span = [start: number, end: number];

const valueOf = ({ valueStart, valueEnd }: SourceNode): Span => [valueStart, valueEnd];

const within = (node: SourceNode): SourceNode[] => [node, ...[...node.children.values()].flatMap(within)];

/** The values of a map or a list, and the comments among them, which often hold the value before. */
function contentOf(node: SourceNode | undefined, text: string): Span[] {
  if (!node) return [];
  const values = node.children.size > 0 ? [...node.children.values()].map(valueOf) : [valueOf(node)];
  const lineEnd = text.indexOf('\n', node.valueEnd - 1);
  const lines = text.slice(node.start, lineEnd < 0 ? undefined : lineEnd);
  const comments = [...lines.matchAll(/(?<=\s# ?)[^\r\n]+/g)].map(({ index, 0: comment }): Span => [
    node.start + index,
    node.start + index + comment.length,
  ]);
  return [...values, ...comments];
}

/** What is a Secret's value by its place, whether or not it reaches the build. */
function secretSpans(node: SourceNode, text: string, isForSecret: boolean): Span[] {
  const { value, children } = node;
  if (typeof value === 'string') {
    const isPatch =
      value.includes(':') && NAMES_DATA.test(value) && (isForSecret || NAMES_A_SECRET.test(value));
    return isPatch ? [valueOf(node)] : [];
  }
  const hidden = [
    ...(member(value, 'kind') === 'Secret' ? [children.get('data'), children.get('stringData')] : []),
    ...(isForSecret && NAMES_DATA.test(stringAt(value, 'path') ?? '') ? [children.get('value')] : []),
    ...[...(children.get('secretGenerator')?.children.values() ?? [])].map((each) =>
      each.children.get('literals'),
    ),
  ];
  const inner = isForSecret || stringAt(value, 'target', 'kind') === 'Secret';
  return [
    ...hidden.flatMap((each) => contentOf(each, text)),
    ...[...children.values()].flatMap((child) => secretSpans(child, text, inner)),
  ];
}

function withoutSpans(text: string, spans: Span[]): string {
  let [clean, done] = ['', 0];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start >= done) clean += text.slice(done, start) + HIDDEN;
    clean += text.slice(Math.max(start, done), end).replaceAll(/[^\n]/g, '');
    done = Math.max(done, end);
  }
  return clean + text.slice(done);
}

function rootsOf(text: string): SourceNode[] | undefined {
  try {
    return mapYamlDocuments(text).flatMap(({ root }) => root ?? []);
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}

/** An object, a kustomization or a JSON Patch. */
const isManifest = (value: Json): boolean =>
  Array.isArray(value)
    ? value.every((item) => stringAt(item, 'op'))
    : ['kind', 'resources', 'secretGenerator'].some((key) => member(value, key) !== undefined);

/**
 * A file of an object's source with no Secret value in it, and every line where it was.
 * - `secrets`: the Secrets that the source renders, whose values are hidden wherever they stand.
 * - `values`: further values to hide.
 * Where the values cannot be told from the rest, as in the file of a Secret's generator, every line is hidden.
 */
export function shownFile(
  text: string,
  { object, secrets, values }: { object: JsonObject; secrets: JsonObject[]; values: string[] },
): string {
  const roots = rootsOf(text);
  const isUnclear = isSecret(object)
    ? !roots?.length || !roots.every(({ value }) => isManifest(value))
    : !roots && NAMES_A_SECRET.test(text);
  if (isUnclear) return text.replaceAll(/[^\r\n]+/g, HIDDEN);

  // An alias brings in a value that is written elsewhere.
  const written = (roots ?? [])
    .flatMap(within)
    .flatMap(({ value }) => (isObject(value) && value.kind === 'Secret' ? [value] : []));
  const lines = [...hiddenIn([...secrets, ...written]), ...values]
    .flatMap((value) => value.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_LINE);
  const spans = (roots ?? []).flatMap((root) => secretSpans(root, text, isSecret(object)));
  return scrub(withoutSpans(text, spans), lines);
}
