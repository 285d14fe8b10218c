import type { CommitChange } from '#core/api/commit.ts';
import { shortPath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { countOf, listOf } from '#core/words.ts';

const LONGEST_SUBJECT = 72;
const LONGEST_VALUE = 80;

const namesOf = (changes: CommitChange[]): string[] => [...new Set(changes.map(({ ref }) => ref.name))];

function valueText(value: Json): string | undefined {
  const text = typeof value === 'string' && /^\S+$/.test(value) ? value : stringifyJson(value);
  return text.length <= LONGEST_VALUE ? text : undefined;
}

/** "set replicas to 3". A long value is left to the diff. */
export function describeChange({ path, before, after, reordered }: CommitChange): string {
  const field = shortPath(path);
  if (reordered) return `reorder ${field}`;
  if (after === undefined) return `remove ${field}`;
  const value = valueText(after);
  return value === undefined
    ? `${before === undefined ? 'add' : 'change'} ${field}`
    : `set ${field} to ${value}`;
}

/** The subject is the first of these that fits: why it was paused, the one change, or how many there are. */
export function suggestMessage(changes: CommitChange[], reasons: string[]): string {
  const [first] = changes;
  if (!first) return '';
  const names = namesOf(changes);
  const scope = names.length > 2 ? countOf(names.length, 'object') : listOf(names);
  const subjects = [...reasons.slice(0, 1), ...(changes.length === 1 ? [describeChange(first)] : [])];
  const fitting = subjects.find(
    (text) => !text.includes('\n') && `${scope}: ${text}`.length <= LONGEST_SUBJECT,
  );
  const list = changes.map((change) => `- ${nameOf(change.ref)}: ${describeChange(change)}`);
  return [
    `${scope}: ${fitting ?? `change ${countOf(changes.length, 'field')}`}`,
    ...reasons.filter((reason) => reason !== fitting),
    ...(fitting === describeChange(first) ? [] : [list.join('\n')]),
  ].join('\n\n');
}

/** The same edit gets the same name, by which a second run finds the branch of the first. */
export function suggestBranch(changes: CommitChange[], editId: string): string {
  const [name = 'fix'] = namesOf(changes);
  return `kadastre/${name.replaceAll(/[^a-z\d]+/gi, '-').slice(0, 40)}-${editId.slice(0, 7)}`;
}
