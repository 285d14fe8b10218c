import { useQuery } from '@tanstack/react-query';
import { Boxes } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { BundleMember, NamedBundle } from '#core/api/bundle.ts';
import { parentRef } from '#core/bundle/apply-set.ts';
import { describeRef } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { openUrl, pageUrl } from '#web/api/links.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Time } from '#web/ui/time.tsx';
import type { Tone } from '#web/ui/tone.ts';
import styles from './bundles.module.css';
import { DeleteBundleDialog } from './delete-dialog.tsx';

const REFRESH_MS = 15_000;
const TONES: Record<BundleMember['state'], Tone> = {
  ready: 'good',
  progressing: 'warn',
  terminating: 'warn',
  failed: 'bad',
};

interface CardProps {
  context: string;
  bundle: NamedBundle;
  onDelete: () => void;
}

function Standing({ members, deleting }: { members: BundleMember[]; deleting: boolean }): ReactNode {
  if (deleting) return <Badge tone="warn">deletion unfinished, {members.length} left</Badge>;
  if (members.length === 0) return <Badge>no members</Badge>;
  const unready = members.filter(({ state }) => state !== 'ready');
  const worst = unready.find(({ state }) => state === 'failed') ?? unready[0];
  return (
    <Badge tone={TONES[worst?.state ?? 'ready']}>
      {members.length - unready.length} of {members.length} ready
    </Badge>
  );
}

function BundleCard({ context, bundle, onDelete }: CardProps): ReactNode {
  const { name, namespace, namespaces, createdAt, deleting } = bundle;
  const others = namespaces.filter((each) => each !== namespace);
  const { data, error } = useQuery({
    queryKey: ['bundles', context, namespace, name],
    queryFn: ({ signal }) => call(context, 'GET /bundle', { query: { name, namespace }, signal }),
    refetchInterval: REFRESH_MS,
  });
  const members = data?.members ?? [];
  const unready = members.filter(({ state }) => state !== 'ready');
  return (
    <article className={styles.bundle} aria-label={name}>
      <div className={styles.bar}>
        <h2>{name}</h2>
        {data && !error && <Standing members={members} deleting={deleting} />}
        <span className={styles.quiet}>
          recorded in {namespace}
          {others.length > 0 && `, with members in ${listOf(others)}`}, first applied{' '}
          <Time value={createdAt} />
        </span>
        <PermittedButton
          context={context}
          needs={[{ ...parentRef(name, namespace), verb: 'delete' }]}
          onClick={onDelete}
        >
          Delete…
        </PermittedButton>
      </div>
      {deleting && (
        <Notice tone="warn" banner>
          Its deletion was begun and has not finished. Delete it again to finish, or apply it to bring it
          back.
        </Notice>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
      <details className={styles.stage} open={members.length <= 12 || unready.length > 0}>
        <summary>Members</summary>
        <ul>
          {[...unready, ...members.filter(({ state }) => state === 'ready')].map((member) => (
            <li key={member.apiVersion + describeRef(member)} className={styles.object}>
              <span>
                <Link to={openUrl(context, member)}>{describeRef(member)}</Link>{' '}
                {member.state !== 'ready' && <span className={styles.quiet}>{member.message}</span>}
              </span>
              {member.applyOnly && <Badge>apply-only</Badge>}
              <Badge tone={TONES[member.state]}>{member.state}</Badge>
            </li>
          ))}
        </ul>
      </details>
    </article>
  );
}

export function BundlesPage({ context, namespace }: { context: string; namespace?: string }): ReactNode {
  const [deleting, setDeleting] = useState<NamedBundle>();
  const { data, error, refetch } = useQuery({
    queryKey: ['bundles', context, namespace],
    queryFn: ({ signal }) => call(context, 'GET /bundles', { query: { namespace }, signal }),
    refetchInterval: REFRESH_MS,
    gcTime: 0,
  });
  const apply = (
    <Button asChild>
      <Link to={pageUrl(context, 'apply', namespace)}>Apply a bundle</Link>
    </Button>
  );
  return (
    <>
      <PageHeader title="Bundles" details={namespace} />
      {error ? (
        <FailureState error={error} onRetry={refetch} />
      ) : !data ? (
        <LoadingState />
      ) : data.bundles.length === 0 ? (
        <EmptyState icon={Boxes} title={`No bundles${namespace ? ` in ${namespace}` : ''}`} action={apply}>
          Manifests that are applied under a name are listed here, and can be pruned and deleted as one.
        </EmptyState>
      ) : (
        <div className={styles.panel}>
          {data.bundles.map((bundle) => (
            <BundleCard
              key={`${bundle.namespace}/${bundle.name}`}
              context={context}
              bundle={bundle}
              onDelete={() => setDeleting(bundle)}
            />
          ))}
        </div>
      )}
      {deleting && (
        <DeleteBundleDialog context={context} bundle={deleting} onClose={() => setDeleting(undefined)} />
      )}
    </>
  );
}
