import type { Taint } from '#core/api/scheduling.ts';
import { exactInteger, stringifyJson } from '#core/json/text.ts';
import { equal, type Json, type JsonObject, member, objectAt, withValue } from '#core/json/value.ts';

/** A taint or a toleration as a form holds it. An empty field is left out of the manifest. */
export type EntryForm = Record<'key' | 'operator' | 'value' | 'effect' | 'tolerationSeconds', string>;

export type Problems = Partial<EntryForm>;

export function formOf(entry: Json): EntryForm {
  const text = (field: string): string => {
    const found = member(entry, field) ?? '';
    return typeof found === 'string' ? found : stringifyJson(found);
  };
  return {
    key: text('key'),
    operator: text('operator'),
    value: text('value'),
    effect: text('effect'),
    tolerationSeconds: text('tolerationSeconds'),
  };
}

/** Whatever else the entry holds, such as a taint's `timeAdded`, stays. */
export function entryOf(form: EntryForm, original: Json = {}): JsonObject {
  return Object.entries(form).reduce((entry, [field, text]) => {
    if (text === '') return withValue(entry, [field], undefined);
    return withValue(entry, [field], field === 'tolerationSeconds' ? exactInteger(BigInt(text)) : text);
  }, objectAt(original));
}

/** Where the entry that was at `index` is now, though the list or the entry's value or time limit has changed. */
export function followEntry(entries: Json[], entry: Json, index: number): number {
  const akin = (other: Json | undefined): boolean =>
    other !== undefined &&
    ['key', 'effect'].every((field) => equal(member(other, field), member(entry, field)));
  if (equal(entries[index], entry)) return index;
  const moved = entries.findIndex((other) => equal(other, entry));
  return moved < 0 && akin(entries[index]) ? index : moved;
}

/** Their list with the draft's removals and additions, for a list that both have changed. */
export function bothLists(base: Json[], mine: Json[], theirs: Json[]): Json[] {
  const has = (list: Json[], entry: Json): boolean => list.some((other) => equal(other, entry));
  return [
    ...theirs.filter((entry) => has(mine, entry) || !has(base, entry)),
    ...mine.filter((entry) => !has(base, entry) && !has(theirs, entry)),
  ];
}

const NAME = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const DOMAIN = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;
const NAME_RULE = 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';

function keyProblem(key: string): string | undefined {
  const [name = '', prefix, extra] = key.split('/').toReversed();
  if (extra !== undefined) return 'A key has at most one "/".';
  if (prefix !== undefined && !DOMAIN.test(prefix))
    return 'The part before "/" is a domain name in lower case.';
  return NAME.test(name) ? undefined : `A key’s name is ${NAME_RULE}.`;
}

function valueProblem(value: string): string | undefined {
  return value === '' || NAME.test(value) ? undefined : `A value is ${NAME_RULE}.`;
}

function tolerationValueProblem({ operator, value }: EntryForm): string | undefined {
  if (operator === 'Exists') return value ? 'Exists matches any value, so it takes none.' : undefined;
  if (operator !== 'Gt' && operator !== 'Lt') return valueProblem(value);
  return /^(0|-?[1-9]\d{0,18})$/.test(value) ? undefined : `${operator} compares whole numbers.`;
}

function secondsProblem({ tolerationSeconds, effect }: EntryForm): string | undefined {
  if (tolerationSeconds === '') return undefined;
  if (!/^-?\d{1,18}$/.test(tolerationSeconds)) return 'The time limit is a whole number of seconds.';
  return effect === 'NoExecute' ? undefined : 'A time limit needs the effect NoExecute.';
}

export function tolerationProblems(form: EntryForm): Problems {
  const keyless = form.operator === 'Exists' ? undefined : 'Give a key, or choose Exists to match every key.';
  return {
    key: form.key === '' ? keyless : keyProblem(form.key),
    value: tolerationValueProblem(form),
    tolerationSeconds: secondsProblem(form),
  };
}

export function taintProblems({ key, value, effect }: EntryForm, others: readonly Taint[]): Problems {
  const taken = others.some((other) => other.key === key && other.effect === effect);
  return {
    key: key === '' ? 'Give a key.' : keyProblem(key),
    value: valueProblem(value),
    effect: taken
      ? 'The Node already has a taint with this key and effect.'
      : effect
        ? undefined
        : 'Choose an effect.',
  };
}
