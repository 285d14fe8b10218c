import { pointerWithin, type Steps, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import {
  equal,
  isObject,
  type Json,
  type JsonObject,
  member,
  objectAt,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { entriesIn, type Guess, partsOf, type Setting, stepsToDifference } from './value-guesses.ts';
import { assignmentsBetween, withAssignments } from './values-edit.ts';

// An empty value prints nothing, so only a mark in it shows where it would land. A list or a map that has entries
// gets one more, since a template may print it among entries of its own.

/** A value that can take more than it has. */
export interface Opening {
  key: string[];
  kind: 'scalar' | 'list' | 'map';
  value: Json | undefined;
}

const MARK = /zq(\d+)([kv])qz/g;
/** `k` stands for a key of a map, and `v` for a value. */
const markOf = (index: number, role: 'k' | 'v'): string => `zq${index}${role}qz`;
/** A mark in one of these would rename the objects. */
const NAMING = /(name|namespace)Override$/i;

const isScalar = (value: Json): boolean => value === null || typeof value !== 'object';

/** For a value that the chart gives no type: what its name, or a loop over it, suggests. */
function kindByUse(key: string[], templates: string): Opening['kind'] {
  const loops = [...templates.matchAll(/range\s+(\$\w+\s*,)?[^}]*?\.Values\.([\w.]+)/g)];
  const loop = loops.find((match) => match[2] === key.join('.'));
  if (loop) return loop[1] ? 'map' : 'list';
  const name = key.at(-1) ?? '';
  if (/(labels|annotations)$/i.test(name)) return 'map';
  return name.startsWith('extra') ? 'list' : 'scalar';
}

/** Also the values that a template reads and `values.yaml` does not list. */
export function openingsIn(values: JsonObject, templates: string[]): Opening[] {
  const text = templates.join('\n');
  const read = [...new Set([...text.matchAll(/\.Values\.(\w+(?:\.\w+)*)/g)].map(([, key = '']) => key))];
  const unlisted = read
    .filter((key) => !read.some((other) => other.startsWith(`${key}.`)))
    .map((key): Setting => ({ steps: key.split('.'), value: undefined }))
    .filter(({ steps }) => valueAtSteps(values, steps) === undefined);
  return [...partsOf(values), ...unlisted].flatMap(({ steps, value }): Opening[] => {
    const key = steps.filter((step) => typeof step === 'string');
    if (key.length < steps.length || NAMING.test(key.at(-1) ?? '')) return [];
    if (value === undefined || value === null) return [{ key, value, kind: kindByUse(key, text) }];
    if (value === '') return [{ key, value, kind: 'scalar' }];
    if (Array.isArray(value)) return [{ key, value, kind: 'list' }];
    return isObject(value) && Object.values(value).every(isScalar) ? [{ key, value, kind: 'map' }] : [];
  });
}

function marked({ kind, value }: Opening, index: number): Json {
  const mark = markOf(index, 'v');
  if (kind === 'scalar') return mark;
  if (kind === 'map') return { [markOf(index, 'k')]: mark };
  const items = Array.isArray(value) ? value : [];
  const last = items.at(-1) ?? {};
  return [...items, isObject(last) ? { ...last, name: mark } : mark];
}

/** Values to lay over the others. */
export const marksFor = (openings: Opening[], isOn: (index: number) => boolean): JsonObject =>
  openings.reduce(
    (values, opening, index) =>
      isOn(index) ? withValue(values, opening.key, marked(opening, index)) : values,
    {},
  );

/** Where an opening's mark came out. */
interface Landing {
  index: number;
  /** In the wanted object: of a scalar, or of the map or list that gained an entry. */
  steps: Steps;
  /** The scalar or the list's item, with the mark in it. Absent for a map's entry. */
  printed?: Json;
}

function landingsIn(openings: Opening[], twin: Json, wanted: Json | undefined, steps: Steps = []): Landing[] {
  const indexesIn = (text: Json): number[] =>
    typeof text === 'string' ? [...text.matchAll(MARK)].map(([, index]) => Number(index)) : [];
  if (isScalar(twin)) return indexesIn(twin).map((index) => ({ index, steps, printed: twin }));
  const items = Array.isArray(wanted) ? wanted : [];
  return entriesIn(twin).flatMap(([step, child]): Landing[] => {
    if (typeof step === 'string') {
      const [index] = indexesIn(step);
      return index === undefined
        ? landingsIn(openings, child, member(wanted, step), [...steps, step])
        : [{ index, steps }];
    }
    const own = isObject(child) ? Object.values(child) : [child];
    const index = own.flatMap(indexesIn).find((each) => openings[each]?.kind !== 'scalar');
    if (index !== undefined) return [{ index, steps, printed: child }];
    // Other marks may have added items before this one.
    const name = stringAt(child, 'name');
    const fits = (item: Json | undefined): boolean =>
      stringAt(item, 'name') === name && indexesIn(child).every((each) => 'v' in readBack(child, item, each));
    const position = fits(items[step]) ? step : items.findIndex(fits);
    return position < 0 ? [] : landingsIn(openings, child, items[position], [...steps, position]);
  });
}

type Reading = Partial<Record<string, Json>>;

/** What an opening's marks would have to be, by role, for `printed` to be `actual`. */
function readBack(printed: Json, actual: Json | undefined, index: number): Reading {
  if (actual === undefined) return {};
  if (typeof printed !== 'string')
    return Object.fromEntries(
      entriesIn(printed).flatMap(([step, child]) =>
        Object.entries(readBack(child, valueAtSteps(actual, [step]), index)),
      ),
    );
  // So Go prints the mark of a list whose items it expects to be text.
  const pieces = printed.replace(/map\[name:(\w+)\]/, '$1').split(new RegExp(`zq${index}([kv])qz`));
  const [roles, texts] = [pieces.filter((_, at) => at % 2 === 1), pieces.filter((_, at) => at % 2 === 0)];
  if (roles.length === 1 && texts.join('') === '') return { [roles.join('')]: actual };
  if (typeof actual !== 'string') return {};
  const pattern = texts.map((text) => text.replaceAll(/[^\w\s]/g, '\\$&')).join('(.*?)');
  const match = new RegExp(`^${pattern}$`, 's').exec(actual);
  return match ? Object.fromEntries(roles.map((role, at) => [role, match[at + 1]])) : {};
}

/** The list that prints the wanted items. Those that the template writes by itself stay out of it. */
function listFor(
  held: Json[],
  before: Json[],
  after: Json[],
  valueOf: (item: Json) => Json | undefined,
): Json[] {
  const isHeld = (item: Json): boolean => held.some((each) => equal(each, valueOf(item)));
  const own = before.filter((item) => !isHeld(item));
  return after
    .filter((item) => !own.some((each) => equal(each, item)))
    .flatMap((item) => {
      const value = valueOf(item);
      return value === undefined ? [] : [value];
    });
}

function valueFor(
  { kind, value }: Opening,
  { index, printed }: Landing,
  before: Json | undefined,
  after: Json | undefined,
): Json | undefined {
  const carry = (from: JsonObject, to: JsonObject): Json =>
    withAssignments(objectAt(value), assignmentsBetween(from, to));
  if (printed === undefined) return carry(objectAt(before), objectAt(after));
  if (kind === 'scalar') return readBack(printed, after, index).v;
  const [from, to] = [Array.isArray(before) ? before : [], Array.isArray(after) ? after : []];
  if (kind === 'list') {
    const isVerbatim = member(printed, 'name') === markOf(index, 'v');
    return listFor(Array.isArray(value) ? value : [], from, to, (item) =>
      isVerbatim ? item : readBack(printed, item, index).v,
    );
  }
  const asMap = (items: Json[]): JsonObject =>
    Object.fromEntries(
      items
        .map((item) => readBack(printed, item, index))
        .flatMap(({ k, v }) => (typeof k === 'string' && v !== undefined ? [[k, v]] : [])),
    );
  return carry(asMap(from), asMap(to));
}

/** `twin` is the rendered object with marks in the openings. */
export function guessesByMarks(
  openings: Opening[],
  twin: JsonObject,
  rendered: JsonObject,
  wanted: JsonObject,
): Guess[] {
  const field = toPointer(stepsToDifference(rendered, wanted));
  const [around, inside]: [Setting[], Setting[]] = [[], []];
  for (const landing of landingsIn(openings, twin, wanted).toSorted(
    (a, b) => b.steps.length - a.steps.length,
  )) {
    const [opening, at] = [openings[landing.index], toPointer(landing.steps)];
    if (!opening || !(pointerWithin(field, at) || pointerWithin(at, field))) continue;
    const value = valueFor(
      opening,
      landing,
      valueAtSteps(rendered, landing.steps),
      valueAtSteps(wanted, landing.steps),
    );
    const isSame =
      equal(value, opening.value) ||
      (!opening.value && typeof value === 'object' && entriesIn(value).length === 0);
    if (value !== undefined && !isSame)
      (pointerWithin(field, at) ? around : inside).push({ steps: opening.key, value });
  }
  // A new block may take several values, as `resources` does where each limit has one of its own.
  return [
    ...around.map((setting) => [setting]),
    ...(inside.length > 1 ? [inside] : []),
    ...inside.map((setting) => [setting]),
  ];
}
