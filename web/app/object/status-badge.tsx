import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { headlineOf, withRollout } from '#core/object/headline.ts';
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
  if (!headline) return null;
  const { text, tone } = withRollout(headline, view.rollout);
  return <Badge tone={state === 'live' ? tone : 'neutral'}>{text}</Badge>;
}
