import type { BootstrapReport, Check, MachineFlow } from '#core/api/bootstrap.ts';
import type { Failure } from '#core/api/failure.ts';
import { stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { contractOf } from './contract.ts';
import { clusterStep, machineStep, ownerStep } from './core-steps.ts';
import { fail, type Finding, firstFailure, known, pass, unread, warn } from './findings.ts';
import { secretStep, statusStep } from './provider-steps.ts';
import type { MachineObjects } from './machine-objects.ts';
import { isInDoubt, STEP_IDS, type StepId } from './steps.ts';

const JUDGES: Record<StepId, (objects: MachineObjects) => Finding> = {
  owner: ownerStep,
  cluster: clusterStep,
  secret: secretStep,
  status: statusStep,
  machine: machineStep,
};

const DOUBT = 'An earlier step could not be checked, and may be the cause.';

/** Each step is judged by itself. The first to fail is where the Machine is stuck. */
export function checkFlow(objects: MachineObjects): BootstrapReport {
  const crd = known(objects.crd);
  const leaving = stringAt(known(objects.machine), 'metadata', 'deletionTimestamp');
  const judged = STEP_IDS.map((id): Check => {
    const finding = JUDGES[id](objects);
    // A Machine's config and Secret are deleted before the Machine is.
    const excused = leaving && finding.result === 'fail';
    return { id, ...(excused ? warn(`The Machine is being deleted. ${finding.message}`) : finding) };
  });
  const checks = judged.map((step) =>
    isInDoubt(step, judged) ? { ...step, message: `${step.message} ${DOUBT}` } : step,
  );
  return {
    subject: 'machine',
    contract: (crd && contractOf(crd)) ?? null,
    checks,
    provider: crd && refOf(crd),
  };
}

function summarize(id: StepId, machines: MachineFlow[], hidden: Failure | undefined): Finding {
  const share = ({ length }: unknown[]): string => `${length} of ${machines.length}`;
  const here = machines.flatMap(({ checks }) => checks.filter((check) => check.id === id));
  const stuck = machines.filter(({ checks }) => firstFailure(checks)?.id === id);
  const warned = here.filter(({ result }) => result === 'warn');
  if (stuck.length > 0) return fail(`${share(stuck)} stuck here.`);
  if (hidden) return unread('some Machines', hidden);
  if (machines.length === 0) return warn('The Cluster has no Machines.');
  if (warned[0]) return warn(`${share(warned)} with a warning, such as: ${warned[0].message}`);
  return pass(`${share(here.filter(({ result }) => result === 'pass'))} passed, and none is stuck here.`);
}

/** `hidden` says why the Machines or the MachinePools could not be listed. */
export function checkCluster(perMachine: MachineObjects[], hidden?: Failure): BootstrapReport {
  const reports = perMachine.map((objects) => ({
    ref: refOf(known(objects.machine) ?? {}),
    ...checkFlow(objects),
  }));
  const urgency = ({ checks }: MachineFlow): number => {
    const stuck = firstFailure(checks);
    return stuck ? checks.indexOf(stuck) : checks.length;
  };
  const machines = reports
    .map(({ ref, checks }) => ({ ref, checks }))
    .toSorted(
      (a, b) => urgency(a) - urgency(b) || a.ref.name.localeCompare(b.ref.name, 'en', { numeric: true }),
    );
  const [contract = null, ...others] = new Set(reports.flatMap((report) => report.contract ?? []));
  return {
    subject: 'cluster',
    contract: others.length > 0 ? null : contract,
    checks: STEP_IDS.map((id) => ({ id, ...summarize(id, machines, hidden) })),
    machines,
    unlisted: hidden?.message,
  };
}
