import { type ReactNode, useEffect } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { describeRef } from '#core/object/identity.ts';
import { useObjectRow } from '#web/api/object.ts';
import { recheckPauses, type Scan, startScan } from '#web/api/survey.ts';
import { useNow } from '#web/ui/use-now.ts';

/** Each takes a watch. */
const MOST_WATCHED = 20;
const RESCAN_MS = 60_000;

/**
 * Keeps a scan's pauses current while it is rendered. It watches what is paused and the reconcilers outside the
 * namespace, the soonest end first. A new pause could be on any object, so a namespace is also scanned again.
 */
export function FollowPauses({ scan }: { scan: Scan }): ReactNode {
  const { context, namespace, secrets, state, endedAt = Infinity, survey } = scan;
  const isOld = useNow(10_000) - endedAt > RESCAN_MS && state === 'done';
  useEffect(() => {
    if (isOld && namespace && !document.hidden) startScan({ context, namespace }, secrets);
  });
  const paused = survey.paused
    .filter((pause) => !pause.context)
    .toSorted((a, b) => (a.until ?? 'never').localeCompare(b.until ?? 'never'));
  const refs = new Map(
    [...paused.map(({ ref }) => ref), ...survey.reconcilers].map((ref) => [describeRef(ref), ref]),
  );
  return [...refs]
    .slice(0, MOST_WATCHED)
    .map(([key, ref]) => <Watched key={key} scan={scan} objectRef={ref} />);
}

function Watched({ scan, objectRef }: { scan: Scan; objectRef: ObjectRef }): ReactNode {
  const { context, namespace: scope, state } = scan;
  const { apiVersion, kind, namespace, name } = objectRef;
  const version = useObjectRow(context, objectRef).rows[0]?.resourceVersion;
  useEffect(() => {
    const control = new AbortController();
    const ref = { apiVersion, kind, namespace, name };
    // After a failed read the row stays as the scan found it, and the page shows that scan's age.
    if (state === 'done') recheckPauses({ context, namespace: scope }, ref, control.signal).catch(() => {});
    return () => control.abort();
  }, [context, scope, state, apiVersion, kind, namespace, name, version]);
  return null;
}
