import type { Owner } from '#core/api/common.ts';
import type { LineMark } from './line-mark.ts';

// Marks leave the worker as text: cloning 20,000 objects stalls the page, and parsing them does not.

interface Packed {
  owners: Owner[][];
  marks: (Omit<LineMark, 'owners'> & { owners: number })[];
}

export function packMarks(marks: LineMark[]): string {
  const places = new Map<string, number>();
  const placeOf = (owners: Owner[]): number => {
    const text = JSON.stringify(owners);
    if (!places.has(text)) places.set(text, places.size);
    return places.get(text) ?? 0;
  };
  const packed = JSON.stringify(marks.map((mark) => ({ ...mark, owners: placeOf(mark.owners) })));
  return `{"owners":[${[...places.keys()].join()}],"marks":${packed}}`;
}

/** Lines with the same owners share one list of them. */
export function unpackMarks(text: string): LineMark[] {
  const { owners, marks } = JSON.parse(text) as Packed;
  return marks.map((mark) => ({ ...mark, owners: owners[mark.owners] ?? [] }));
}
