import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Summary, Usage } from '#core/api/summary.ts';
import { describeAmount } from '#core/summary/usage.ts';
import { openUrl } from '#web/api/links.ts';
import { Badge } from '#web/ui/badge.tsx';
import { HealthBadge } from '#web/ui/health-badge.tsx';
import { Time } from '#web/ui/time.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { type Place, Section, Table } from './parts.tsx';
import styles from './summary.module.css';

const PODS_SHOWN = 8;

function noteOn({ total, items, problem }: Summary['pods']): string {
  if (problem) return problem;
  if (total === 0) return 'It has none now.';
  const count = total.toLocaleString('en');
  return total > items.length ? `The worst ${items.length} of ${count}` : count;
}

export function Pods({ context, pods, usage }: Place & { pods: Summary['pods']; usage?: Usage }): ReactNode {
  const [shown, more] = useFirst(pods.items, 'Pods', PODS_SHOWN);
  const used = new Map(usage?.pods.map((pod) => [pod.name, pod]));
  const measured = used.size > 0;
  return (
    <Section title="Pods" note={noteOn(pods)}>
      {shown.length > 0 && (
        <Table head={['Pod', 'Health', 'Ready', 'Restarts', measured && 'Uses', 'Node', 'Created']}>
          {shown.map(({ ref, uid, health, ready, restarts, node, createdAt, outdated }) => {
            const amounts = used.get(ref.name);
            return (
              <tr key={uid}>
                <th scope="row" className={styles.text}>
                  <Link to={openUrl(context, ref)}>{ref.name}</Link>{' '}
                  {outdated && <Badge>Earlier template</Badge>}
                </th>
                <td>
                  <HealthBadge health={health} />
                </td>
                <td data-label="Ready">{ready}</td>
                <td data-label="Restarts">{restarts}</td>
                {measured && (
                  <td data-label="Uses">
                    {amounts &&
                      `${describeAmount('cpu', amounts.cpu)}, ${describeAmount('memory', amounts.memory)}`}
                  </td>
                )}
                <td className={styles.node}>
                  {node && (
                    <Link to={openUrl(context, { apiVersion: 'v1', kind: 'Node', name: node })}>{node}</Link>
                  )}
                </td>
                <td className={styles.muted}>{createdAt && <Time value={createdAt} />}</td>
              </tr>
            );
          })}
        </Table>
      )}
      {more}
    </Section>
  );
}
