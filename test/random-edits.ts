import fc from 'fast-check';

export type EditKind = 'set' | 'add' | 'delete' | 'insert' | 'reorder';

const TEXTS = ['on', '007', '1e3', 'two words', 'a\nb\n', 'é😀', 'x: y', ''];
const IDENTITY = new Set(['apiVersion', 'kind', 'status', 'metadata.name', 'metadata.namespace']);
const OPEN_MAPS = new Set(['labels', 'annotations', 'data', 'settings', 'free', 'nodeSelector']);

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function placesIn(parent, steps = []) {
  return Object.entries(parent).flatMap(([key, value]) => {
    const here = [...steps, key];
    if (IDENTITY.has(here.join('.'))) return [];
    const below = typeof value === 'object' && value !== null ? placesIn(value, here) : [];
    return [{ parent, key, value, steps: here }, ...below];
  });
}

/** The same sequence of choices for the same seed. */
export function seededChoices(seed: number) {
  let block: number[] = [];
  let blocks = 0;
  const below = (limit: number) => {
    if (block.length === 0) block = fc.sample(fc.noBias(fc.nat()), { seed: seed + blocks++, numRuns: 1000 });
    return block.pop() % limit;
  };
  return { below, oneOf: (options) => options[below(options.length)] };
}

function varied(value, fresh) {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  return typeof value === 'bigint' ? value - 1n : `${value}${fresh}`;
}

/** A new item like an existing one, with other values in the fields that usually are its key. */
function sibling(item, fresh, offset) {
  if (!isMap(item)) return varied(item, fresh);
  const keys = ['name', 'mountPath', 'containerPort', 'port', 'key'].filter((key) => key in item);
  const renamed = keys.map((key) => [
    key,
    typeof item[key] === 'number' ? item[key] + offset : `${item[key]}${fresh}`,
  ]);
  return { ...structuredClone(item), ...Object.fromEntries(renamed) };
}

/** Changes a manifest in place, in one random way. Many such edits are invalid, as are many that people type. */
export function randomEdit(manifest, { below, oneOf }): EditKind {
  const kind: EditKind = oneOf(['set', 'set', 'add', 'delete', 'insert', 'reorder']);
  const fresh = `-${below(1000)}`;
  const places = placesIn(manifest);
  const lists = places.filter(
    ({ value }) => Array.isArray(value) && value.length > (kind === 'reorder' ? 1 : 0),
  );
  const scalars = places.filter(({ value }) => typeof value !== 'object');

  if (kind === 'set' && scalars.length > 0) {
    const { parent, key, value } = oneOf(scalars);
    parent[key] = varied(value, fresh);
  } else if (kind === 'delete' && places.length > 1) {
    const { parent, key } = oneOf(places.filter(({ steps }) => steps.join() !== 'metadata'));
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
  } else if (kind === 'insert' && lists.length > 0) {
    const { value } = oneOf(lists);
    value.splice(below(value.length + 1), 0, sibling(oneOf(value), fresh, 1 + below(999)));
  } else if (kind === 'reorder' && lists.length > 0) {
    const { value } = oneOf(lists);
    value.unshift(...value.splice(1 + below(value.length - 1), 1));
  } else {
    const open = places.filter(({ key, value }) => OPEN_MAPS.has(key) && isMap(value));
    const { key, value } = oneOf([...open, { key: 'annotations' }]);
    const map = value ?? (manifest.metadata.annotations ??= {});
    map[`key${fresh}`] = key === 'labels' || key === 'nodeSelector' ? 'on' : oneOf(TEXTS);
    return 'add';
  }
  return kind;
}
