import { Failure } from '#core/api/failure.ts';
import { type Steps, valueAtSteps } from '#core/json/pointer.ts';
import type { Json } from '#core/json/value.ts';
import { LIMIT_MESSAGES, MAX_CHARACTERS } from './limits.ts';
import { parseDocuments } from './parse.ts';
import { Resolver } from './resolve.ts';
import type { Lines, SourceNode } from './source-node.ts';
import { SourceText } from './source-text.ts';

/** One document, with the place of each value in the whole text. */
export interface SourceMap {
  value: Json;
  /** Where its content starts. */
  line: number;
  /** Absent when the text holds no document. */
  root?: SourceNode;
  /** The lines of a field, key included, if it exists. What an alias brings in is on the alias's line. */
  linesOf: (steps: Steps) => Lines | undefined;
  /** The first line of a field or, if it is missing, of the closest one around it. */
  lineNear: (steps: Steps) => number;
}

const NO_DOCUMENT: SourceMap = { value: null, line: 1, linesOf: () => undefined, lineNear: () => 1 };

function closest(node: SourceNode, [step, ...rest]: Steps): SourceNode {
  const child = step === undefined ? undefined : node.children.get(String(step));
  return child ? closest(child, rest) : node;
}

function sourceMapOf(root: SourceNode): SourceMap {
  return {
    value: root.value,
    line: root.lines.start,
    root,
    linesOf: (steps) =>
      valueAtSteps(root.value, steps) === undefined ? undefined : closest(root, steps).lines,
    lineNear: (steps) => closest(root, steps).lines.start,
  };
}

/** Every document of a text. Like kubectl, it skips those that are empty or null. */
export function mapYamlDocuments(text: string): SourceMap[] {
  if (text.length > MAX_CHARACTERS) {
    throw new Failure('too-large', LIMIT_MESSAGES.size, {
      problems: [{ line: 1, message: LIMIT_MESSAGES.size }],
    });
  }
  const source = new SourceText(text);
  const resolver = new Resolver(source);
  return parseDocuments(source)
    .flatMap(({ contents }) => (contents ? [resolver.document(contents)] : []))
    .filter(({ value }) => value !== null)
    .map(sourceMapOf);
}

/** The one document of a text. With none, its value is null. */
export function mapYaml(text: string): SourceMap {
  const [first = NO_DOCUMENT, second] = mapYamlDocuments(text);
  if (second?.root) {
    throw new SourceText(text).failure(
      second.root.start,
      'A second document starts here. Only one is expected.',
    );
  }
  return first;
}
