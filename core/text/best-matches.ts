/** Lower is better: the whole of a name, its start, or any part of it. */
function distance(names: readonly string[], wanted: string): number {
  const lowered = names.map((name) => name.toLowerCase());
  if (lowered.includes(wanted)) return 0;
  if (lowered.some((name) => name.startsWith(wanted))) return 1;
  return lowered.some((name) => name.includes(wanted)) ? 2 : Infinity;
}

/** The items that go by a name containing `search`: best first, and otherwise in their order. */
export function bestMatches<Item>(
  items: readonly Item[],
  search: string,
  namesOf: (item: Item) => readonly string[],
): Item[] {
  const wanted = search.trim().toLowerCase();
  if (!wanted) return [...items];
  return items
    .map((item) => ({ item, rank: distance(namesOf(item), wanted) }))
    .filter(({ rank }) => rank < Infinity)
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
