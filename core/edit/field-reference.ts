import type { Steps } from '#core/json/pointer.ts';
import { isObject, type Json, member } from '#core/json/value.ts';

const POSITION = /^\[(\d+)\]/;
const SELECTOR = /^\[((?:\w+=(?:"[^"]*"|[^,\]]*),?)+)\]/;

function matchesSelector(item: Json, selector: string): boolean {
  return [...selector.matchAll(/(\w+)=(?:"([^"]*)"|([^,]*))/g)].every(([, key = '', quoted, bare]) => {
    const value = member(item, key);
    return value === undefined || (typeof value !== 'object' && String(value) === (quoted ?? bare));
  });
}

function intoList(list: Json[], reference: string): Steps[] {
  const [matched = '', position] = POSITION.exec(reference) ?? [];
  const [selected = '', selector] = SELECTOR.exec(reference) ?? [];
  const rest = reference.slice(matched.length || selected.length);
  return list.flatMap((item, index) => {
    if (position !== undefined && Number(position) !== index) return [];
    if (selector !== undefined && !matchesSelector(item, selector)) return [];
    return resolveReference(item, rest).map((steps) => [index, ...steps]);
  });
}

/**
 * The places that a field named in an API server's error may be. Such names do not escape dots, select list
 * items in three ways or not at all, and may name a field that is missing, so they are read against the object.
 */
export function resolveReference(value: Json, reference: string): Steps[] {
  if (reference === '') return [[]];
  if (Array.isArray(value)) {
    const inside = intoList(value, reference);
    return inside.length > 0 ? inside : [[]];
  }
  const text = reference.replace(/^\./, '');
  const [best] = Object.entries(isObject(value) ? value : {})
    .flatMap(([key, child]) => [key, `[${key}]`].map((spelling) => ({ key, child, spelling })))
    .filter(({ spelling }) => text.startsWith(spelling) && /^($|[.[])/.test(text.slice(spelling.length)))
    .toSorted((a, b) => b.spelling.length - a.spelling.length);
  if (!best) return [[]];
  return resolveReference(best.child, text.slice(best.spelling.length)).map((steps) => [best.key, ...steps]);
}
