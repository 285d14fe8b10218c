import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Reconciler, SwitchView } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import { describePause } from '#core/reconcilers/words.ts';
import { objectUrl } from '#web/api/links.ts';
import { useObjectRow } from '#web/api/object.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { useRefresh } from '#web/api/use-refresh.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Time } from '#web/ui/time.tsx';
import type { Tone } from '#web/ui/tone.ts';
import { Tooltip } from '#web/ui/tooltip.tsx';
import styles from './reconciler-line.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
}

const BADGES: Record<Reconciler['state'], { text: string; tone: Tone } | undefined> = {
  active: undefined,
  paused: { text: 'Paused', tone: 'warn' },
  failing: { text: 'Not ready', tone: 'bad' },
  missing: { text: 'Not in this cluster', tone: 'neutral' },
  forbidden: { text: 'No access', tone: 'neutral' },
  unreachable: { text: 'Unreachable', tone: 'neutral' },
};

/** Reads the chain again whenever this reconciler changes. */
function useRefreshOnChange(context: string, objectRef: ObjectRef, { ref }: Reconciler): void {
  const { isFetching, refetch } = useReconcilers(context, objectRef);
  const { rows, state } = useObjectRow(context, ref);
  const version = state === 'live' ? (rows[0]?.resourceVersion ?? 'absent') : undefined;
  useRefresh(version, isFetching, () => void refetch());
}

function ChainLink({ context, objectRef, reconciler }: Props & { reconciler: Reconciler }): ReactNode {
  useRefreshOnChange(context, objectRef, reconciler);
  const { ref, depth, state, interval, message } = reconciler;
  const badge = BADGES[state];
  return (
    <>
      {ref.kind}{' '}
      {state === 'missing' ? <b>{ref.name}</b> : <Link to={objectUrl(context, ref)}>{ref.name}</Link>}
      {depth === 1 && interval && state !== 'paused' && ` every ${interval}`}
      {badge && ' '}
      {badge && (
        <Tooltip content={message}>
          <Badge tone={badge.tone} tabIndex={message ? 0 : undefined}>
            {badge.text}
          </Badge>
        </Tooltip>
      )}
    </>
  );
}

function PauseLine({ view }: { view: SwitchView }): ReactNode {
  const { pause } = view;
  if (!pause) return null;
  return (
    <p className={styles[pause.state]}>
      {describePause(view, pause)}
      {pause.since && ', '}
      {pause.since && <Time value={pause.since} />}
      {pause.reason && <span className={styles.reason}>: “{pause.reason}”</span>}
    </p>
  );
}

/** Who reconciles the object, up to the top, and each pause that concerns it. */
export function ReconcilerLine({ context, objectRef }: Props): ReactNode {
  const { data, error } = useReconcilers(context, objectRef);
  if (!data) {
    return (
      <p className={styles.lines}>
        {error ? `Its reconcilers are unknown. ${error.message}` : 'Looking for reconcilers…'}
      </p>
    );
  }
  const { reconcilers, switches, warnings } = data;
  return (
    <section className={styles.lines} aria-label="Reconcilers">
      <p>
        {reconcilers.length > 0 ? 'Reconciled by ' : 'No known reconciler'}
        {reconcilers.map((reconciler, index) => (
          <Fragment key={`${reconciler.ref.apiVersion} ${describeRef(reconciler.ref)}`}>
            {index > 0 && (reconcilers[index - 1]?.depth === reconciler.depth ? ' and ' : ' ← ')}
            <ChainLink context={context} objectRef={objectRef} reconciler={reconciler} />
          </Fragment>
        ))}
      </p>
      {switches.map((view) => (
        <PauseLine key={view.id} view={view} />
      ))}
      {warnings.map((warning) => (
        <p key={warning} className={styles.undone}>
          {warning}
        </p>
      ))}
    </section>
  );
}
