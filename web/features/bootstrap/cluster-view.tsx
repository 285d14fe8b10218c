import { Lock, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { MachineFlow } from '#core/api/bootstrap.ts';
import { firstFailure } from '#core/bootstrap/findings.ts';
import { stateOfStep, STEP_IDS, STEPS } from '#core/bootstrap/steps.ts';
import { describeRef } from '#core/object/identity.ts';
import { objectUrl } from '#web/api/links.ts';
import { Notice } from '#web/ui/notice.tsx';
import { EmptyState } from '#web/ui/state.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import styles from './bootstrap.module.css';
import { Explanation, type ViewProps } from './explanation.tsx';
import { Mark } from './mark.tsx';

export function ClusterView({
  context,
  report: { contract, machines = [], unlisted },
}: ViewProps): ReactNode {
  const [shown, more] = useFirst(machines, 'Machines', 100);
  const stuckAt = machines.flatMap(({ checks }) => firstFailure(checks)?.id ?? []);
  if (machines.length === 0) {
    return unlisted ? (
      <EmptyState icon={Lock} title="The Machines could not be listed">
        {unlisted}
      </EmptyState>
    ) : (
      <EmptyState icon={Server} title="No Machines">
        Machines and MachinePools of this Cluster appear here as they are made.
      </EmptyState>
    );
  }
  return (
    <>
      {unlisted && (
        <Notice banner tone="warn" title="Machines may be missing here.">
          {unlisted}
        </Notice>
      )}
      <header className={styles.summary}>
        <h2>
          {stuckAt.length > 0
            ? `${stuckAt.length} of ${machines.length} stuck`
            : `None of ${machines.length} is stuck`}
        </h2>
        {contract && <span className={styles.quiet}>Contract {contract}</span>}
      </header>
      <table className={styles.table}>
        <thead>
          <tr>
            <th>Machine</th>
            {STEP_IDS.map((id) => (
              <th key={id} className={styles.step}>
                {STEPS[id]}
              </th>
            ))}
            <th>Where it stands</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((machine) => (
            <MachineRow key={describeRef(machine.ref)} context={context} machine={machine} />
          ))}
        </tbody>
      </table>
      <div className={styles.more}>{more}</div>
    </>
  );
}

function MachineRow({
  context,
  machine: { ref, checks },
}: {
  context: string;
  machine: MachineFlow;
}): ReactNode {
  const notable = firstFailure(checks) ?? checks.find(({ result }) => result === 'warn');
  return (
    <tr>
      <th scope="row">
        <Link className={styles.name} to={objectUrl(context, ref, 'bootstrap')}>
          {ref.name}
        </Link>
        {ref.kind === 'MachinePool' && <span className={styles.quiet}> pool</span>}
      </th>
      {checks.map((step) => (
        <td key={step.id} className={styles.step}>
          <Mark state={stateOfStep(step, checks)} />
        </td>
      ))}
      <td className={styles.text}>
        {notable ? (
          <Explanation context={context} objectRef={ref} check={{ ...notable, fix: undefined }} />
        ) : (
          <span className={styles.quiet}>Done</span>
        )}
      </td>
    </tr>
  );
}
