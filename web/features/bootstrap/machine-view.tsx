import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { firstFailure } from '#core/bootstrap/findings.ts';
import { isInDoubt, stateOfStep, titleOfStep } from '#core/bootstrap/steps.ts';
import { objectUrl } from '#web/api/links.ts';
import { Notice } from '#web/ui/notice.tsx';
import styles from './bootstrap.module.css';
import { Explanation, type ViewProps } from './explanation.tsx';
import { Mark } from './mark.tsx';

export function MachineView({ report: { contract, checks, provider }, ...place }: ViewProps): ReactNode {
  const stuck = firstFailure(checks);
  const done = checks.every(({ result }) => result === 'pass');
  return (
    <>
      <header className={styles.summary}>
        <h2>
          {stuck
            ? `Stuck at ${isInDoubt(stuck, checks) ? 'or before ' : ''}step ${checks.indexOf(stuck) + 1} of ${checks.length}`
            : done
              ? 'Bootstrap data is ready'
              : 'No step fails'}
        </h2>
        {provider && (
          <span className={styles.quiet}>
            {contract && `Contract ${contract} · `}
            <Link to={objectUrl(place.context, provider, 'bootstrap')}>Check the provider</Link>
          </span>
        )}
      </header>
      <ol className={styles.steps} aria-label="Steps">
        {checks.map((step) => (
          <li key={step.id} aria-current={step === stuck && 'step'}>
            <Mark state={stateOfStep(step, checks)} />
            {titleOfStep(step)}
          </li>
        ))}
      </ol>
      {stuck && (
        <Notice tone="bad" className={styles.stuck}>
          <Explanation {...place} check={stuck} />
        </Notice>
      )}
      <table className={styles.table}>
        <thead>
          <tr>
            <th>Result</th>
            <th>Step</th>
            <th>What was found</th>
          </tr>
        </thead>
        <tbody>
          {checks.map((step) => (
            <tr key={step.id}>
              <td>
                <Mark state={stateOfStep(step, checks)} worded />
              </td>
              <th scope="row">{titleOfStep(step)}</th>
              <td className={styles.text}>
                {/* The notice has the one fix that matters now. */}
                <Explanation {...place} check={{ ...step, fix: undefined }} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
