import { isFailure } from '#core/api/failure.ts';
import { isObject, type Json, type JsonObject, stringAt } from '#core/json/value.ts';
import { HIDDEN, isSecret, SHORTEST_COPY } from '#core/secrets/mask.ts';
import { hiddenIn, scrub } from '#core/secrets/scrub.ts';
import { mapYamlDocuments } from '#core/yaml/source-map.ts';
import type { SourceNode } from '#core/yaml/source-node.ts';

/** A Secret's manifest, or a patch of one, may be written as a text inside another document. */
const EMBEDDED_SECRET = /\bkind"?\s*:\s*["']?Secret\b/;
const MENTIONS_DATA = /\b(data|stringData)\b/;

const childrenAt = (node: SourceNode | undefined, ...keys: string[]): SourceNode[] =>
  keys.flatMap((key) => [...(node?.children.get(key)?.children.values() ?? [])]);

/** The values that are a Secret's by their place, whether or not they reach the build. */
function secretNodes(node: SourceNode, isForSecret: boolean): SourceNode[] {
  const { value, children } = node;
  if (typeof value === 'string')
    return value.includes(':') && MENTIONS_DATA.test(value) && (isForSecret || EMBEDDED_SECRET.test(value))
      ? [node]
      : [];
  const isPatchOfData = isForSecret && MENTIONS_DATA.test(stringAt(value, 'path') ?? '');
  const inner = isForSecret || stringAt(value, 'target', 'kind') === 'Secret';
  return [
    ...(stringAt(value, 'kind') === 'Secret' ? childrenAt(node, 'data', 'stringData') : []),
    ...(isPatchOfData ? [children.get('value') ?? []].flat() : []),
    ...childrenAt(node, 'secretGenerator').flatMap((generator) => childrenAt(generator, 'literals')),
    ...[...children.values()].flatMap((child) => secretNodes(child, inner)),
  ];
}

function rootsOf(text: string): SourceNode[] {
  try {
    return mapYamlDocuments(text).flatMap(({ root }) => root ?? []);
  } catch (error) {
    if (isFailure(error)) return [];
    throw error;
  }
}

const isManifest = (value: Json): boolean =>
  Array.isArray(value)
    ? value.every((item) => stringAt(item, 'op'))
    : stringAt(value, 'kind') !== undefined || (isObject(value) && 'secretGenerator' in value);

function withoutNodes(text: string, nodes: SourceNode[]): string {
  let [clean, done] = ['', 0];
  for (const { valueStart, valueEnd } of nodes.toSorted((a, b) => a.valueStart - b.valueStart)) {
    if (valueStart < done) continue;
    clean +=
      text.slice(done, valueStart) + HIDDEN + text.slice(valueStart, valueEnd).replaceAll(/[^\n]/g, '');
    done = valueEnd;
  }
  return clean + text.slice(done);
}

/**
 * A file of an object's source with no Secret value in it, and every line where it was.
 * - `secrets`: the Secrets that the source renders, whose values are hidden wherever they stand.
 * - `values`: further values to hide.
 * A file that is no manifest and sets a field of a Secret, such as a generator's, is hidden line by line.
 */
export function shownFile(
  text: string,
  { object, secrets, values }: { object: JsonObject; secrets: JsonObject[]; values: string[] },
): string {
  const roots = rootsOf(text);
  if (isSecret(object) && !(roots.length > 0 && roots.every(({ value }) => isManifest(value))))
    return text.replaceAll(/[^\r\n]+/g, HIDDEN);
  const nodes = roots.flatMap((root) => secretNodes(root, isSecret(object)));
  const written = roots.flatMap(({ value }) => (isObject(value) && isSecret(value) ? [value] : []));
  const lines = [...hiddenIn([...secrets, ...written]), ...values]
    .flatMap((value) => value.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_COPY);
  return scrub(withoutNodes(text, nodes), lines);
}
