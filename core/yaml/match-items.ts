import { canonicalJson } from '#core/json/text.ts';
import { type Json, stringAt } from '#core/json/value.ts';

/** From the surest sign that two items are the same one to the weakest, which is their order. */
const LIKENESSES: ((item: Json) => string | undefined)[] = [
  canonicalJson,
  (item) => stringAt(item, 'name'),
  () => '',
];

/** For each item of `after`, the position in `before` of the item that it most likely was. */
export function matchItems(before: Json[], after: Json[]): (number | undefined)[] {
  const matches = after.map((): number | undefined => undefined);
  const free = new Map(before.entries());
  for (const likeness of LIKENESSES) {
    const candidates = new Map<string | undefined, number[]>();
    for (const [position, item] of [...free].toReversed()) {
      const sign = likeness(item);
      const alike = candidates.get(sign) ?? [];
      alike.push(position);
      if (sign !== undefined) candidates.set(sign, alike);
    }
    for (const [index, item] of after.entries()) {
      const position = matches[index] ?? candidates.get(likeness(item))?.pop();
      matches[index] = position;
      if (position !== undefined) free.delete(position);
    }
  }
  return matches;
}
