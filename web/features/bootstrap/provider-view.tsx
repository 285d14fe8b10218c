import type { ReactNode } from 'react';
import type { Check } from '#core/api/bootstrap.ts';
import styles from './bootstrap.module.css';
import { Explanation, type ViewProps } from './explanation.tsx';
import { Mark } from './mark.tsx';

const WORST_FIRST: Check['result'][] = ['fail', 'warn', 'pass'];

export function ProviderView({ report: { contract, checks }, ...place }: ViewProps): ReactNode {
  const groups = WORST_FIRST.map((wanted) => checks.filter(({ result }) => result === wanted));
  const failed = groups[0]?.length;
  return (
    <>
      <header className={styles.summary}>
        <h2>
          {failed
            ? `${failed} of ${checks.length} rules ${failed === 1 ? 'fails' : 'fail'}`
            : 'No rule fails'}
        </h2>
        <span className={styles.quiet}>
          Cluster API’s bootstrap contract, {contract ?? 'at the version that the schema suggests'}
        </span>
      </header>
      <table className={styles.table}>
        <thead>
          <tr>
            <th>Result</th>
            <th>Rule</th>
            <th>What was found</th>
          </tr>
        </thead>
        <tbody>
          {groups.flat().map((check) => (
            <tr key={check.id}>
              <td>
                <Mark state={check.result} worded />
              </td>
              <th scope="row">
                <code>{check.id}</code>
              </th>
              <td className={styles.text}>
                <Explanation {...place} check={check} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
