import { type Steps, valueAtSteps } from '#core/json/pointer.ts';
import type { Json } from '#core/json/value.ts';
import { Budget, BUNDLE_LIMITS, OBJECT_LIMITS } from './limits.ts';
import { parseDocuments } from './parse.ts';
import { Resolver, type Warning } from './resolve.ts';
import type { Lines, SourceNode } from './source-node.ts';
import { failureOnLine, SourceText } from './source-text.ts';

/** One document, with the place of each value in the whole text. */
export interface SourceMap {
  value: Json;
  /** Where its content starts. */
  line: number;
  /** Absent when the text holds no document. */
  root?: SourceNode;
  warnings: Warning[];
  /** The lines of a field, key included, if it exists. What an alias brings in is on the alias's line. */
  linesOf: (steps: Steps) => Lines | undefined;
  /** The first line of a field or, if it is missing, of the closest one around it. */
  lineNear: (steps: Steps) => number;
}

const NO_DOCUMENT: SourceMap = {
  value: null,
  line: 1,
  warnings: [],
  linesOf: () => undefined,
  lineNear: () => 1,
};

function closest(node: SourceNode, [step, ...rest]: Steps): SourceNode {
  const child = step === undefined ? undefined : node.children.get(String(step));
  return child ? closest(child, rest) : node;
}

function sourceMapOf(root: SourceNode, warnings: Warning[]): SourceMap {
  return {
    value: root.value,
    line: root.lines.start,
    root,
    warnings,
    linesOf: (steps) =>
      valueAtSteps(root.value, steps) === undefined ? undefined : closest(root, steps).lines,
    lineNear: (steps) => closest(root, steps).lines.start,
  };
}

/** Every document of a text. Like kubectl, it skips those that are empty or null. */
export function mapYamlDocuments(text: string, budget = new Budget(BUNDLE_LIMITS)): SourceMap[] {
  const source = new SourceText(text, budget);
  return parseDocuments(source)
    .map((root) => {
      const resolver = new Resolver(source);
      return sourceMapOf(resolver.document(root), resolver.warnings);
    })
    .filter(({ value }) => value !== null);
}

/** The one document of a text. With none, its value is null. */
export function mapYaml(text: string): SourceMap {
  const [first = NO_DOCUMENT, second] = mapYamlDocuments(text, new Budget(OBJECT_LIMITS));
  if (second) throw failureOnLine(second.line, 'A second document starts here. Only one is expected.');
  return first;
}

/** A text's warnings, as sentences that name their lines. */
export const describeWarnings = (warnings: Warning[]): string[] =>
  warnings.map(({ line, message }) => `Line ${line}: ${message}`);
