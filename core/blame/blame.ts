import type { Owner } from '#core/api/common.ts';
import type { HeldElsewhere, ObjectView } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import { distinctOwners } from '#core/fields/entries.ts';
import { commonLength, type FieldPath, fieldsPath, pathId, type Segment } from '#core/fields/path.ts';
import { type Child, childrenOf } from '#core/fields/shape.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal, isObject, type Json, member } from '#core/json/value.ts';
import { IDENTITY_FIELDS } from '#core/object/well-known.ts';
import { lineEdits, splitLines } from '#core/text/line-edits.ts';
import { matchItems } from '#core/yaml/match-items.ts';
import { readYaml } from '#core/yaml/read.ts';
import { mapYaml } from '#core/yaml/source-map.ts';
import type { Lines, SourceNode } from '#core/yaml/source-node.ts';
import type { LineKind, LineMark } from './line-mark.ts';

/** A field of the draft, beside its value in the cluster. */
interface Field {
  node: SourceNode;
  before: Json | undefined;
  shape: Shape;
  path: FieldPath;
  pointer: string;
}

/** The lines of `after` that `before` does not have. */
function typedLines(before: string, after: string): Lines[] {
  let shift = 0;
  return lineEdits(splitLines(before), splitLines(after)).map(({ start, end, lines }) => {
    const above = start + shift;
    shift += lines.length - (end - start);
    return { start: above + 1, end: above + lines.length };
  });
}

function within(outer: Lines, ranges: Lines[]): Lines[] {
  return ranges
    .map(({ start, end }) => ({ start: Math.max(start, outer.start), end: Math.min(end, outer.end) }))
    .filter(({ start, end }) => start <= end);
}

/** The lines that differ inside one field, so that one new line does not light up its whole list or file. */
function changedLines(
  { value, lines, children }: SourceNode,
  before: Json | undefined,
  typed: Lines[],
): Lines[] {
  if (equal(value, before)) return [];
  const isText = typeof value === 'string' && typeof before === 'string';
  if (before === undefined || (children.size === 0 && !isText)) return [lines];
  const matches = Array.isArray(value) && Array.isArray(before) ? matchItems(before, value) : [];
  const inside = isText
    ? within(lines, typed)
    : [...children].flatMap(([step, child]) =>
        changedLines(
          child,
          Array.isArray(before) ? before[matches[Number(step)] ?? -1] : member(before, step),
          typed,
        ),
      );
  // What was removed or moved has no line of its own.
  return inside.length > 0 ? inside : [{ start: lines.start, end: lines.start }];
}

interface Marking {
  marks: LineMark[];
  owners: Map<string, Owner[]>;
  heldElsewhere: HeldElsewhere[];
  typed: Lines[];
}

const BLANK: LineMark = { kind: 'blank', owners: [], changed: false, status: false, path: [], pointer: '' };

const IDENTITY = new Set(IDENTITY_FIELDS.map((keys) => pathId(fieldsPath(...keys))));

/** When several fields share a line, as in flow style, the kind that comes last here marks it. */
const PRECEDENCE: LineKind[] = ['blank', 'structure', 'identity', 'unowned', 'owned'];

function combine(earlier: LineMark, later: LineMark): LineMark {
  const changed = earlier.changed || later.changed;
  if (earlier.kind !== later.kind) {
    const winner = PRECEDENCE.indexOf(earlier.kind) > PRECEDENCE.indexOf(later.kind) ? earlier : later;
    return winner.changed === changed ? winner : { ...winner, changed };
  }
  const path = earlier.path.slice(0, commonLength(earlier.path, later.path));
  const pointer = earlier.pointer.split('/', path.length + 1).join('/');
  const owners = distinctOwners([...earlier.owners, ...later.owners]);
  const { kind, elsewhere = later.elsewhere } = earlier;
  return {
    kind,
    owners,
    ...(elsewhere && { elsewhere }),
    changed,
    status: earlier.status && later.status,
    path,
    pointer,
  };
}

function paint({ marks }: Marking, { start, end }: Lines, mark: LineMark): void {
  for (let index = start - 1; index < end; index++) marks[index] = combine(marks[index] ?? BLANK, mark);
}

const isStatus = (path: FieldPath): boolean => path[0] === 'f:status';

function markOf({ owners }: Marking, { path, pointer }: Field): LineMark {
  const id = pathId(path);
  const owning = owners.get(id) ?? [];
  const kind = IDENTITY.has(id) ? 'identity' : owning.length > 0 ? 'owned' : 'unowned';
  return { kind, owners: owning, changed: false, status: isStatus(path), path, pointer };
}

function paintLeaf(marking: Marking, field: Field): void {
  const { node, before, shape } = field;
  const whole = Array.isArray(node.value) ? 'list' : isObject(node.value) ? 'map' : undefined;
  const mark = markOf(marking, field);
  if (whole && !childrenOf(node.value, shape)) mark.whole = whole;
  if (mark.kind === 'unowned' && before !== undefined) {
    const holders = marking.heldElsewhere.filter(({ paths }) =>
      paths.some((path) => isStatus(path) === mark.status),
    );
    if (holders.length > 0) mark.elsewhere = holders;
  }
  paint(marking, node.lines, mark);
  for (const lines of changedLines(node, before, marking.typed))
    paint(marking, lines, { ...BLANK, changed: true });
}

/** Items that repeat a key are paired in order. */
function valuesBySegment(children: Child[]): Map<Segment, Json[]> {
  const values = new Map<Segment, Json[]>();
  for (const { segment, value } of children.toReversed()) {
    const repeats = values.get(segment) ?? [];
    repeats.push(value);
    values.set(segment, repeats);
  }
  return values;
}

function sharedOrder(children: Child[], others: Child[]): Segment[] {
  const shared = new Set(others.map(({ segment }) => segment));
  return [...new Set(children.map(({ segment }) => segment))].filter((segment) => shared.has(segment));
}

/** What an alias or a merge key brings in is shown on the first line of the value that holds it. */
function nodeOf(parent: SourceNode, { step, value }: Child): SourceNode {
  const { start } = parent.lines;
  return (
    parent.children.get(String(step)) ?? {
      ...parent,
      value,
      lines: { start, end: start },
      children: new Map(),
    }
  );
}

function paintField(marking: Marking, field: Field): void {
  const { node, before, shape, path, pointer } = field;
  const children = childrenOf(node.value, shape) ?? [];
  if (children.length === 0) return paintLeaf(marking, field);

  const earlier = childrenOf(before, shape) ?? [];
  const earlierValues = valuesBySegment(earlier);
  for (const child of children) {
    paintField(marking, {
      node: nodeOf(node, child),
      before: earlierValues.get(child.segment)?.pop(),
      shape: child.shape,
      path: [...path, child.segment],
      pointer: pointer + toPointer([child.step]),
    });
  }

  // A list item shares its line with its first field, which says more.
  const { start } = node.lines;
  if (marking.marks[start - 1] !== BLANK) return;
  const reordered =
    Array.isArray(before) && !equal(sharedOrder(children, earlier), sharedOrder(earlier, children));
  marking.marks[start - 1] = {
    ...markOf(marking, field),
    kind: 'structure',
    changed: before === undefined || reordered,
  };
}

/**
 * A mark for each line of the draft, counted as an editor does: a final line break starts a last, blank line.
 * Fields are found by their keyed paths, so marks follow list items that move.
 * Throws a Failure while the draft is not valid YAML.
 */
export function blame(
  draftText: string,
  view: Pick<ObjectView, 'yaml' | 'fields' | 'heldElsewhere' | 'shape'>,
): LineMark[] {
  const { root, value } = mapYaml(draftText);
  const marking: Marking = {
    marks: draftText.split(/\r\n?|\n/).map(() => BLANK),
    owners: new Map(view.fields.map(({ path, owners }) => [pathId(path), owners])),
    heldElsewhere: view.heldElsewhere ?? [],
    typed: typedLines(view.yaml, draftText),
  };
  const before = draftText === view.yaml ? value : readYaml(view.yaml);
  if (root) paintField(marking, { node: root, before, shape: view.shape, path: [], pointer: '' });
  return marking.marks;
}
