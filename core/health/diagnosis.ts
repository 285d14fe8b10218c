import type { Health, NextStep } from '#core/api/health.ts';

export const MINUTE = 60_000;

/** The Warning events that say what an object's status does not. */
export const WARNING_REASONS = {
  /** Only a Deployment and a ReplicaSet have a condition for refused Pods. */
  refused: ['FailedCreate'],
  unstarted: ['FailedMount', 'FailedAttachVolume', 'FailedCreatePodSandBox'],
  probe: ['Unhealthy'],
  unbound: ['ProvisioningFailed', 'FailedBinding', 'VolumeMismatch'],
};

/** What one object says of its health. It holds for any time, so the object need not be kept to be judged again. */
export interface Diagnosis extends Health {
  /** Until this time it is a normal wait, which `meanwhile` describes. */
  graceEnds?: number;
  meanwhile?: Health;
  /** From this time it has been steady for long enough to be healthy. */
  expires?: number;
  /** The reasons of the Warning events that would say what it waits for. */
  explainedBy?: readonly string[];
  /** The probes that may be the cause, which only an event can confirm. */
  probes?: { event: string; message: string; steps: NextStep[] }[];
}

export const healthy = (label = 'Healthy', message?: string): Health => ({
  state: 'healthy',
  label,
  reason: 'Healthy',
  message,
});

export const progressing = (label: string, message?: string): Health => ({
  state: 'progressing',
  label,
  reason: 'Progressing',
  message,
});

export const suspended = (label: string, message: string): Health => ({
  state: 'suspended',
  label,
  reason: 'Suspended',
  message,
});

export const needsAttention = (health: Pick<Health, 'state'> | undefined): boolean =>
  health?.state === 'failing' || health?.state === 'warning';

/** A problem only once it has lasted for `graceMs`. With no start to count from, it stays a wait. */
export function afterGrace(problem: Health, graceMs: number, meanwhile: Health): Diagnosis {
  return problem.since
    ? { ...problem, graceEnds: Date.parse(problem.since) + graceMs, meanwhile }
    : meanwhile;
}

export function healthAt(diagnosis: Diagnosis, now: number): Health {
  const {
    state,
    label,
    reason,
    message,
    since,
    steps,
    graceEnds = 0,
    meanwhile,
    expires = Infinity,
  } = diagnosis;
  if (meanwhile && now < graceEnds) return meanwhile;
  return now < expires ? { state, label, reason, message, since, steps } : healthy('Running');
}

export const stepsOf = (...steps: (NextStep | undefined)[]): NextStep[] =>
  steps.filter((step) => step !== undefined);

const LONGEST_SENTENCE = 400;

/** A controller's message as one line that ends in a full stop. Its case stays, as it may begin with a name. */
export function sentence(text: string): string {
  const line = text.slice(0, LONGEST_SENTENCE).replaceAll(/\s+/g, ' ').trim();
  if (text.length > LONGEST_SENTENCE) return `${line}…`;
  return /[.!?…]$/.test(line) ? line : `${line}.`;
}
