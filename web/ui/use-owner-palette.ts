import { useMemo, useState } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import { ownerNames } from '#core/blame/runs.ts';
import { type Palette, RESERVED_PALETTE, withOwners } from './owner-palette.ts';

/** An owner keeps its colour for as long as the object is open, whoever comes or goes. */
export function usePalette(base: ObjectView, live: ObjectView): Palette {
  const names = useMemo(
    () => new Set([...base.fields, ...live.fields].flatMap(({ owners }) => ownerNames(owners))),
    [base.fields, live.fields],
  );
  const [kept, keep] = useState(RESERVED_PALETTE);
  const palette = withOwners(kept, names);
  if (palette !== kept) keep(palette);
  return palette;
}
