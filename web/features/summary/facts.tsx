import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ConditionLine, Fact } from '#core/api/summary.ts';
import { openUrl } from '#web/api/links.ts';
import { Time } from '#web/ui/time.tsx';
import { FieldLink, type Place, Section, Table } from './parts.tsx';
import styles from './summary.module.css';

const isTime = ({ path }: Fact): boolean => !!path.at(-1)?.endsWith('Time');

export function Facts({
  facts,
  createdAt,
  ...place
}: Place & { facts: Fact[]; createdAt?: string }): ReactNode {
  return (
    <dl className={styles.facts}>
      {facts.map((fact) => (
        <div key={fact.label}>
          <dt>{fact.label}</dt>
          <dd>
            {fact.object ? (
              <Link to={openUrl(place.context, fact.object)}>{fact.value}</Link>
            ) : (
              <FieldLink {...place} path={fact.path}>
                {isTime(fact) ? <Time value={fact.value} /> : fact.value}
              </FieldLink>
            )}
          </dd>
        </div>
      ))}
      {createdAt && (
        <div>
          <dt>Created</dt>
          <dd>
            <Time value={createdAt} />
          </dd>
        </div>
      )}
    </dl>
  );
}

export function Conditions({ conditions, ...place }: Place & { conditions: ConditionLine[] }): ReactNode {
  if (conditions.length === 0) return null;
  return (
    <Section title="Conditions">
      <Table head={['Condition', 'Status', 'Since', 'Why']}>
        {conditions.map(({ type, status, path, reason, message, since }) => (
          <tr key={type}>
            <th scope="row">
              <FieldLink {...place} path={path}>
                {type}
              </FieldLink>
            </th>
            <td>{status}</td>
            <td className={styles.muted}>{since && <Time value={since} />}</td>
            <td className={styles.text}>
              {reason} <span className={styles.muted}>{message}</span>
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
