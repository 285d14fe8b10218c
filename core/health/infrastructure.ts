import type { Health } from '#core/api/health.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { annotationOf, createdAtOf, refOf } from '#core/object/identity.ts';
import { conditionOf, holding } from '#core/readiness/conditions.ts';
import {
  afterGrace,
  type Diagnosis,
  healthy,
  MINUTE,
  progressing,
  sentence,
  suspended,
  WARNING_REASONS,
} from './diagnosis.ts';

const JOIN_GRACE_MS = 2 * MINUTE;
const PROVISION_GRACE_MS = 2 * MINUTE;

const PRESSURES = {
  MemoryPressure: 'It is short of memory, and may evict Pods.',
  DiskPressure: 'It is short of disk space, and may evict Pods.',
  PIDPressure: 'It is short of process IDs, and may evict Pods.',
  NetworkUnavailable: 'Its network is not set up.',
};

export function diagnoseNode(node: JsonObject): Diagnosis {
  const created = createdAtOf(node);
  const steps: Health['steps'] = [{ type: 'events', object: refOf(node) }];
  const ready = conditionOf(node, 'Ready');
  if (ready?.status !== 'True') {
    const said = ready?.status === 'False' && ready.text;
    const problem: Health = {
      state: 'failing',
      label: 'Not ready',
      reason: 'NodeNotReady',
      message: said ? sentence(`Its kubelet is not ready: ${said}`) : 'Its kubelet has stopped reporting.',
      since: ready?.since ?? created,
      steps,
    };
    // A new Node is not ready until its network plugin runs.
    const joining = !ready || /network|cni|csi/i.test(ready.text ?? '');
    const graceEnds = Date.parse(created ?? '') + JOIN_GRACE_MS;
    return joining ? { ...problem, graceEnds, meanwhile: progressing('Joining') } : problem;
  }
  for (const [reason, message] of Object.entries(PRESSURES)) {
    const pressure = holding(node, reason);
    if (pressure)
      return { state: 'warning', label: 'Degraded', reason, message, since: pressure.since, steps };
  }
  return dig(node, 'spec', 'unschedulable')
    ? suspended('Cordoned', 'It takes no new Pods.')
    : healthy('Ready');
}

export function diagnoseClaim(claim: JsonObject): Diagnosis {
  const phase = stringAt(claim, 'status', 'phase');
  if (phase === 'Bound') return healthy('Bound');
  const steps: Health['steps'] = [{ type: 'events', object: refOf(claim) }];
  if (phase === 'Lost')
    return { state: 'failing', label: 'Lost', reason: 'ClaimLost', message: 'Its volume is gone.', steps };

  const since = createdAtOf(claim);
  const unbound = (message: string): Health => ({
    state: 'warning',
    label: 'Unbound',
    reason: 'Unbound',
    message,
    since,
    steps,
  });
  const volume = stringAt(claim, 'spec', 'volumeName');
  if (!volume && !stringAt(claim, 'spec', 'storageClassName'))
    return unbound('No volume matches it, and it names no storage class that could make one.');

  const provisioner = annotationOf(claim, 'volume.kubernetes.io/storage-provisioner');
  const explainedBy = WARNING_REASONS.unbound;
  // A class may make no volume until a Pod needs it, and a claim that no Pod uses then waits for good.
  if (!volume && !provisioner)
    return { ...progressing('Pending', 'It waits for a Pod to use it.'), since, explainedBy };
  const message = volume
    ? `It is not bound to its volume, ${volume}.`
    : `${provisioner} has made no volume for it.`;
  return { ...afterGrace(unbound(message), PROVISION_GRACE_MS, progressing('Pending')), explainedBy };
}
