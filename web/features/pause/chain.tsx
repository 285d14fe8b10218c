import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Reconciler } from '#core/api/pause.ts';
import { isApplication } from '#core/applications/kinds.ts';
import { describeRef } from '#core/object/identity.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { applicationUrl, objectUrl } from '#web/api/links.ts';
import { useObjectRow } from '#web/api/object.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { useRefresh } from '#web/api/use-refresh.ts';
import { Badge } from '#web/ui/badge.tsx';
import type { Tone } from '#web/ui/tone.ts';
import { Tooltip } from '#web/ui/tooltip.tsx';

interface Subject {
  context: string;
  objectRef: ObjectRef;
}

type LinkProps = Subject & { reconciler: Reconciler };

const BADGES: Record<Reconciler['state'], { text: string; tone: Tone } | undefined> = {
  active: undefined,
  paused: { text: 'Paused', tone: 'warn' },
  failing: { text: 'Not ready', tone: 'bad' },
  missing: { text: 'Missing, or managed from elsewhere', tone: 'neutral' },
  forbidden: { text: 'No access', tone: 'neutral' },
  unreachable: { text: 'Unreachable', tone: 'neutral' },
};

const isAutoscaler = ({ ref, depth }: Reconciler): boolean =>
  depth === 1 && reconcilerTypeOf(ref)?.role === 'autoscaler';

/** A Helm release is no object, so it cannot be watched. */
const isObject = ({ ref }: Reconciler): boolean => !reconcilerTypeOf(ref)?.objectless;

/** Reads the chain again whenever this reconciler changes. */
function Follow({ context, objectRef, reconciler }: LinkProps): null {
  const { isFetching, refetch } = useReconcilers(context, objectRef);
  const { rows, state } = useObjectRow(reconciler.context ?? context, reconciler.ref);
  const version = state === 'live' ? (rows[0]?.resourceVersion ?? 'absent') : undefined;
  useRefresh(version, isFetching, () => void refetch());
  return null;
}

function ChainLink(props: LinkProps): ReactNode {
  const { ref, context, depth, state, interval, message } = props.reconciler;
  const exists = isObject(props.reconciler);
  const badge = BADGES[state];
  const urlOf = isApplication(ref) && ref.namespace ? applicationUrl : exists && objectUrl;
  return (
    <>
      {exists && <Follow {...props} />}
      {ref.kind}{' '}
      {urlOf && state !== 'missing' ? (
        <Link to={urlOf(context ?? props.context, ref)}>{ref.name}</Link>
      ) : (
        <b>{ref.name}</b>
      )}
      {context && ` in ${context}`}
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

/** Who reconciles the object, up to the top, with its autoscalers beside. */
export function Chain({ reconcilers, ...subject }: Subject & { reconcilers: Reconciler[] }): ReactNode {
  const linksOf = (all: Reconciler[]): ReactNode =>
    all.map((reconciler, index) => (
      <Fragment key={`${reconciler.context} ${reconciler.ref.apiVersion} ${describeRef(reconciler.ref)}`}>
        {index > 0 && (all[index - 1]?.depth === reconciler.depth ? ' and ' : ' ← ')}
        <ChainLink {...subject} reconciler={reconciler} />
      </Fragment>
    ));
  // An application is a reconciler itself, and need have none above it.
  if (reconcilers.length === 0 && isApplication(subject.objectRef)) return null;
  const scalers = reconcilers.filter(isAutoscaler);
  const parents = reconcilers.filter((each) => !isAutoscaler(each));
  // With no parent of its own, whatever lies further up reconciles an autoscaler.
  if (scalers.length > 0 && parents.every(({ depth }) => depth > 1))
    return <p>Scaled by {linksOf(reconcilers)}</p>;
  return (
    <p>
      {parents.length > 0 ? 'Reconciled by ' : 'No known reconciler'}
      {linksOf(parents)}
      {scalers.length > 0 && ' · Scaled by '}
      {linksOf(scalers)}
    </p>
  );
}
