import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Related, RelatedView, Relation } from '#core/api/related.ts';
import { describeRef } from '#core/object/identity.ts';
import { isTroubled } from '#core/related/graph.ts';
import { labelsOf } from '#core/related/uptake.ts';
import { objectUrl, openUrl } from '#web/api/links.ts';
import { Badge } from '#web/ui/badge.tsx';
import { HealthBadge } from '#web/ui/health-badge.tsx';
import styles from './related.module.css';

/** Only where the two kinds do not already say it. */
const CAPTIONS: Partial<Record<Relation, string>> = { owner: 'owner', 'scale-target': 'scaled' };

function Face({ kind, name, children }: { kind: string; name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <span className={styles.kind}>{kind}</span> <span className={styles.name}>{name}</span>{' '}
      <span className={styles.marks}>{children}</span>
    </>
  );
}

function Marks({ health, warning }: RelatedView['subject']): ReactNode {
  return (
    <>
      {health && <HealthBadge health={health} />} {warning && <Badge tone="bad">{warning}</Badge>}
    </>
  );
}

export function SubjectNode({
  objectRef,
  ...marks
}: { objectRef: ObjectRef } & RelatedView['subject']): ReactNode {
  return (
    <p className={styles.subject} aria-current="true">
      <Face kind={objectRef.kind} name={objectRef.name}>
        <Marks {...marks} />
      </Face>
    </p>
  );
}

interface Props {
  context: string;
  /** The namespace that goes without saying. */
  home?: string;
  entry: Related;
}

export function ObjectNode({ context, home, entry }: Props): ReactNode {
  const { ref, relation, state, uses = [], health } = entry;
  const labels = labelsOf(uses.filter(({ via }) => via !== 'service-account' || relation === 'user'));
  return (
    <Link
      className={styles.node}
      to={state === 'found' ? openUrl(context, ref) : objectUrl(context, ref)}
      title={[describeRef(ref), health?.message].filter(Boolean).join('\n')}
      data-state={state}
      data-troubled={isTroubled(entry)}
    >
      <Face
        kind={ref.kind}
        name={ref.namespace && ref.namespace !== home ? `${ref.namespace}/${ref.name}` : ref.name}
      >
        {state === 'missing' && <Badge tone="bad">Missing</Badge>}
        {state === 'absent' && (
          <Badge>{uses[0]?.via === 'claim-template' ? 'Not made yet' : 'Optional, absent'}</Badge>
        )}
        {state === 'unread' && <Badge>Not read</Badge>}
        <Marks {...entry} /> {CAPTIONS[relation] ?? labels.join(', ')}
      </Face>
    </Link>
  );
}
