import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ApplicationDetail } from '#core/api/applications.ts';
import { isApplication } from '#core/applications/kinds.ts';
import { describeRef } from '#core/object/identity.ts';
import { runsPods } from '#core/object/workload-kinds.ts';
import { applicationUrl, openUrl } from '#web/api/links.ts';
import { useProblems } from '#web/api/problems.ts';
import { useRefresh } from '#web/api/use-refresh.ts';
import { Notice } from '#web/ui/notice.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import styles from './applications.module.css';
import { MemberBadge } from './badges.tsx';
import { refreshApplication, type Subject } from './queries.ts';

interface Props {
  context: string;
  detail: ApplicationDetail;
  isStale: boolean;
}

const MISSING = 'It is listed as a member, but is not in the cluster.';

const MOST_FOLLOWED = 5;

/** The server adds what Pods know only where problems are followed, and the members may be in other namespaces. */
function FollowProblems({ context, namespace, application }: Subject & { namespace: string }): null {
  const queryClient = useQueryClient();
  const { problems, state } = useProblems({ context, namespace });
  const version = state === 'live' ? problems.map(({ uid }) => uid).join() : undefined;
  useRefresh(version, false, () => refreshApplication(queryClient, { context, application }));
  return null;
}

/** Why the application is not ready, and then its members, worst first. */
export function Members({ context, detail, isStale }: Props): ReactNode {
  const { state, message, members, unlisted } = detail;
  const [shown, more] = useFirst(members, 'members');
  const namespaces = new Set(members.flatMap(({ ref }) => (runsPods(ref) && ref.namespace) || []));
  return (
    <>
      {[...namespaces].slice(0, MOST_FOLLOWED).map((namespace) => (
        <FollowProblems key={namespace} context={context} namespace={namespace} application={detail.ref} />
      ))}
      {state !== 'healthy' && (
        <Notice
          tone={state === 'failing' ? 'bad' : state === 'warning' ? 'warn' : 'neutral'}
          title={state === 'failing' ? 'It has failed.' : 'It is not ready.'}
        >
          <span className={styles.message}>{message}</span>
        </Notice>
      )}
      {unlisted && <Notice title="Its members are not known.">{unlisted}</Notice>}
      {!unlisted && members.length === 0 && <p className={styles.quiet}>It has no members.</p>}
      {shown.length > 0 && (
        <ul className={styles.rows} aria-label="Members">
          {shown.map((member) => {
            const { ref } = member;
            const isMissing = member.state === 'missing';
            const urlOf = isApplication(ref) ? applicationUrl : openUrl;
            return (
              <li key={`${ref.apiVersion} ${describeRef(ref)}`}>
                <div>
                  {isMissing ? <b>{ref.name}</b> : <Link to={urlOf(context, ref)}>{ref.name}</Link>}{' '}
                  <span className={styles.quiet}>
                    {ref.kind}
                    {ref.namespace && ` in ${ref.namespace}`}
                  </span>
                  {member.state !== 'healthy' && (
                    <p className={styles.cause}>{isMissing ? MISSING : (member.health ?? member).message}</p>
                  )}
                </div>
                <MemberBadge member={member} isStale={isStale} />
              </li>
            );
          })}
        </ul>
      )}
      {more}
    </>
  );
}
