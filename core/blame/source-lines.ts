import type { Shape } from '#core/api/schema.ts';
import type { Drift, ObjectSource, SourceField, SourcePlace } from '#core/api/source.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { shortPath } from '#core/fields/path.ts';
import { fromPointer, type Steps } from '#core/json/pointer.ts';
import { ago } from '#core/words.ts';
import { mapYaml } from '#core/yaml/source-map.ts';
import type { Lines, SourceNode } from '#core/yaml/source-node.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { nameOf } from '#core/object/identity.ts';

/** What the source has to say about one line of the live object. */
export interface SourceLine {
  field?: SourceField;
  /** The line's value differs from the source's, or the source lacks it. */
  drift?: Drift;
  /** What the source has inside this line's map or list, and the object lacks. */
  missing?: Drift[];
  /** The user has typed it. */
  changed?: true;
}

export interface SourceRun extends Lines {
  kind: 'set' | 'drift' | 'changed';
  label: string;
}

/** What the page calls a source. */
export const sourceWord = ({ source }: Pick<ObjectSource, 'source'>): string =>
  source.chartOnly ? 'the chart' : source.repository ? 'Git' : 'the release';

function nodeAt(root: SourceNode | undefined, steps: Steps): SourceNode | undefined {
  return steps.reduce((node, step) => node?.children.get(String(step)), root);
}

/** One entry for each line of `yaml`, which is the object's text. */
export function sourceLinesOf(
  yaml: string,
  shape: Shape,
  { fields, drift }: Pick<ObjectSource, 'fields' | 'drift'>,
): SourceLine[] {
  const { root, value, lineNear } = mapYaml(yaml);
  const lines = yaml.split('\n').map((): SourceLine => ({}));
  const paint = ({ start, end }: Lines, mark: SourceLine): void =>
    lines.slice(start - 1, end).forEach((line) => Object.assign(line, mark));

  for (const field of fields) {
    const around = locate(value, shape, field.path)?.steps;
    // Keys lead only as far as a list that has none. From there, positions do.
    const node = around && nodeAt(root, [...around, ...fromPointer(field.pointer).slice(around.length)]);
    if (node) paint(node.lines, { field });
  }
  for (const each of drift) {
    const steps = stepsOf(value, shape, each.path);
    const node = each.live === undefined || each.reordered ? undefined : nodeAt(root, steps);
    const line = lines[lineNear(steps) - 1];
    if (node) paint(node.lines, { drift: each });
    else if (line && each.reordered) line.drift = each;
    else if (line) line.missing = [...(line.missing ?? []), each];
  }
  return lines;
}

/** "prod/kustomization.yaml:14", or a chart's values key. */
export function placeOf({ file, line, valuesKey, reconciler }: SourcePlace): string | undefined {
  if (file) return `${file.split('/').slice(-2).join('/')}:${line}`;
  return valuesKey ? `values: ${valuesKey}` : reconciler && nameOf(reconciler.ref);
}

const LONGEST_VALUE = 16;

function describeDrift({ source, hidden, reordered }: Drift, word: string): string {
  if (reordered) return `another order in ${word}`;
  if (source === undefined) return `not in ${word}`;
  const text = writeYaml(source).trim();
  return hidden || text.includes('\n') || text.length > LONGEST_VALUE
    ? `differs from ${word}`
    : `${word} has ${text}`;
}

function describeLine(
  { field, drift, missing, changed }: SourceLine,
  source: ObjectSource,
  now: number,
): Omit<SourceRun, keyof Lines> | undefined {
  if (changed) return { kind: 'changed', label: 'your change' };
  const word = sourceWord(source);
  const place = field && placeOf(field);
  if (drift) return { kind: 'drift', label: [describeDrift(drift, word), place].filter(Boolean).join(' · ') };
  if (missing)
    return {
      kind: 'drift',
      label: `${word} also has ${missing.map(({ path }) => shortPath(path)).join(', ')}`,
    };
  if (!field) return undefined;
  const time = field.commit && source.commits[field.commit]?.time;
  const unplaced = source.source.repository ? 'from the source' : 'from the chart';
  return { kind: 'set', label: time ? `${place} · ${ago(time, now)}` : (place ?? unplaced) };
}

/** Lines that follow one another in one file, from one commit, share the first one's label. */
function goesOn(above: SourceLine | undefined, { field, drift, missing }: SourceLine): boolean {
  if (drift || missing) return drift !== undefined && drift === above?.drift;
  const before = above?.field;
  if (!field?.file || before?.file !== field.file) return false;
  return before.commit === field.commit && field.line === (before.line ?? 0) + 1;
}

export function sourceRunsOf(lines: SourceLine[], source: ObjectSource, now: number): SourceRun[] {
  const runs: SourceRun[] = [];
  for (const [index, line] of lines.entries()) {
    const next = describeLine(line, source, now);
    const last = runs.at(-1);
    const isNeighbour = last?.end === index && last.kind === next?.kind;
    if (isNeighbour && (last.label === next.label || goesOn(lines[index - 1], line))) last.end++;
    else if (next) runs.push({ ...next, start: index + 1, end: index + 1 });
  }
  return runs;
}
