import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { headlineOf } from '#core/object/headline.ts';
import { useObjectRow } from '#web/api/object.ts';
import { Badge } from '#web/ui/badge.tsx';

export function StatusBadge({
  context,
  objectRef,
  view,
}: {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}): ReactNode {
  const { columns, rows, state } = useObjectRow(context, objectRef);
  if (view.deletingSince) return <Badge tone="warn">Terminating</Badge>;
  const headline = headlineOf(
    columns.map(({ name }) => name),
    rows[0]?.cells ?? [],
  );
  return headline && <Badge tone={state === 'live' ? headline.tone : 'neutral'}>{headline.text}</Badge>;
}
