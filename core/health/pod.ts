import type { Health, NextStep } from '#core/api/health.ts';
import { dig, type Json, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { createdAtOf, refOf } from '#core/object/identity.ts';
import { conditionOf, holding } from '#core/readiness/conditions.ts';
import { containerStatuses, type Trouble, troubleOf } from '#core/readiness/pod-trouble.ts';
import {
  afterGrace,
  type Diagnosis,
  healthy,
  MINUTE,
  progressing,
  sentence,
  stepsOf,
  WARNING_REASONS,
} from './diagnosis.ts';
import { missingIn, pullFailureIn, schedulerVerdict } from './messages.ts';

/** Long enough to pull a large image and attach a disk. */
const START_GRACE_MS = 5 * MINUTE;
/** The kubelet's longest wait between restarts. A container that has run for longer counts as steady. */
const STEADY_MS = 5 * MINUTE;
/** On top of what its probes allow, as few programs with a slow start have a startup probe. */
const WARM_UP_MS = 30_000;
const RESTARTS_OF_A_LOOP = 3;
const PULL_REASONS = /^(ErrImage|ImagePull|ImageInspect|InvalidImageName|RegistryUnavailable)/;
const STARTING = progressing('Starting', 'Not yet ready.');

interface Container {
  name: string;
  spec: Json | undefined;
  status: Json | undefined;
  /** The step that edits one of its fields. */
  edit(field: string, path: string): NextStep;
  logs(previous: boolean): NextStep;
}

function containerOf(pod: JsonObject, name: string): Container {
  const isNamed = (each: Json): boolean => stringAt(each, 'name') === name;
  const list = listAt(pod, 'spec', 'initContainers').some(isNamed) ? 'initContainers' : 'containers';
  const specs = listAt(pod, 'spec', list);
  const object = refOf(pod);
  const at = `/spec/${list}/${specs.findIndex(isNamed)}`;
  return {
    name,
    spec: specs.find(isNamed),
    status: containerStatuses(pod).find(isNamed),
    edit: (field, path) => ({ type: 'edit', object, container: name, field, pointer: `${at}/${path}` }),
    logs: (previous) => ({ type: 'logs', object, container: name, previous }),
  };
}

const unreadySince = (pod: JsonObject): string | undefined =>
  conditionOf(pod, 'Ready')?.since ?? createdAtOf(pod);

/** Those of the probes that the container has, and what to say if an event shows that one fails. */
function probesOf(
  container: Container,
  types: string[],
  effect: string,
  logs: NextStep,
): Diagnosis['probes'] {
  return types
    .filter((type) => dig(container.spec, `${type}Probe`))
    .map((type) => ({
      event: `${type} probe`,
      message: `${container.name} ${effect} its ${type} probe`,
      steps: [logs, container.edit(`${type} probe`, `${type}Probe`)],
    }));
}

function crash(container: Container, previous: boolean): Omit<Diagnosis, 'state'> {
  const { name, spec, status } = container;
  const ending = dig(status, previous ? 'lastState' : 'state', 'terminated');
  const runs = (numberAt(status, 'restartCount') ?? 0) + (previous ? 0 : 1);
  const times = runs > 1 ? `, ${runs} times` : '';
  const logs = container.logs(previous);
  if (stringAt(ending, 'reason') === 'OOMKilled') {
    const limit = stringAt(spec, 'resources', 'limits', 'memory');
    return {
      label: 'Crashing',
      reason: 'OOMKilled',
      message: `${name} was killed ${limit ? `for using over ${limit}` : 'as its Node ran out of memory'}${times}.`,
      steps: stepsOf(logs, limit ? container.edit('memory limit', 'resources/limits/memory') : undefined),
    };
  }
  const code = numberAt(ending, 'exitCode');
  const how = code === undefined ? 'crashed' : `exited with code ${code}`;
  const unstarted = stringAt(ending, 'reason') === 'StartError' && stringAt(ending, 'message');
  return {
    label: 'Crashing',
    reason: runs > 1 || previous ? 'CrashLoopBackOff' : 'Error',
    message: unstarted ? sentence(`${name} cannot start: ${unstarted}`) : `${name} ${how}${times}.`,
    steps: [logs],
    probes: probesOf(container, ['startup', 'liveness'], 'was restarted for failing', logs),
  };
}

function cannotStart(pod: JsonObject, container: Container, trouble: Trouble): Omit<Health, 'state'> {
  const { reason, message = reason } = trouble;
  const events: NextStep = { type: 'events', object: refOf(pod) };
  if (PULL_REASONS.test(reason)) {
    const why = reason === 'InvalidImageName' ? 'that is not a valid name' : pullFailureIn(message);
    return {
      label: 'Cannot pull',
      reason,
      message: `${container.name} cannot pull ${stringAt(container.spec, 'image')}${why ? `: ${why}` : ''}.`,
      steps: [container.edit('image', 'image'), events],
    };
  }
  return {
    reason,
    ...(missingIn(message, container.name, refOf(pod).namespace) ?? {
      label: 'Cannot start',
      message: sentence(`${container.name} cannot start: ${message}`),
      steps: [events],
    }),
  };
}

function unschedulable(pod: JsonObject, { reason, message = 'No Node can take it' }: Trouble): Diagnosis {
  const object = refOf(pod);
  const problem: Health = {
    state: 'failing',
    label: 'Pending',
    reason,
    message: schedulerVerdict(message),
    since: conditionOf(pod, 'PodScheduled')?.since ?? createdAtOf(pod),
    steps: [{ type: 'scheduling', object }],
    ...missingIn(message, 'It', object.namespace),
  };
  // Other Pods are being evicted for it, or its disk is being made.
  const underWay = stringAt(pod, 'status', 'nominatedNodeName') ?? message.includes('unbound immediate');
  return underWay ? afterGrace(problem, MINUTE, progressing('Pending', problem.message)) : problem;
}

function ended(pod: JsonObject, { reason, message, container }: Trouble): Diagnosis {
  const last = container === undefined ? undefined : containerOf(pod, container);
  const since = stringAt(last?.status, 'state', 'terminated', 'finishedAt') ?? unreadySince(pod);
  if (last && !stringAt(pod, 'status', 'reason'))
    return { ...crash(last, false), state: 'warning', label: 'Failed', since };
  return {
    state: 'warning',
    label: reason === 'Evicted' ? reason : 'Failed',
    reason,
    message: sentence(message ?? 'It ended in failure'),
    since,
    steps: [{ type: 'events', object: refOf(pod) }],
  };
}

/** With no readiness probe, a container in a crash loop is ready between its crashes. */
function recentCrash(pod: JsonObject): Diagnosis | undefined {
  for (const status of containerStatuses(pod)) {
    const last = dig(status, 'lastState', 'terminated');
    const since = stringAt(last, 'finishedAt');
    if (!since || !numberAt(last, 'exitCode') || !dig(status, 'state', 'running')) continue;
    const ranMs = Date.parse(since) - Date.parse(stringAt(last, 'startedAt') ?? since);
    const loops = (numberAt(status, 'restartCount') ?? 0) >= RESTARTS_OF_A_LOOP && ranMs < STEADY_MS;
    if (!loops && stringAt(last, 'reason') !== 'OOMKilled') continue;
    const expires = Date.parse(stringAt(status, 'state', 'running', 'startedAt') ?? since) + STEADY_MS;
    const cause = crash(containerOf(pod, stringAt(status, 'name') ?? ''), true);
    return { ...cause, state: 'warning', label: 'Restarted', since, expires };
  }
  return undefined;
}

/** How long a probe's own settings let a container take. */
function allowanceOf(probe: Json | undefined): number {
  if (!probe) return 0;
  const tries = (numberAt(probe, 'failureThreshold') ?? 3) * (numberAt(probe, 'periodSeconds') ?? 10);
  return ((numberAt(probe, 'initialDelaySeconds') ?? 0) + tries) * 1000;
}

function failingProbe(pod: JsonObject, container: Container): Diagnosis {
  const { name, spec, status } = container;
  const type = dig(status, 'started') === false && dig(spec, 'startupProbe') ? 'startup' : 'readiness';
  const probe = dig(spec, `${type}Probe`);
  const path = stringAt(probe, 'httpGet', 'path');
  const since = unreadySince(pod);
  const started = Date.parse(stringAt(status, 'state', 'running', 'startedAt') ?? since ?? '');
  const allowance = allowanceOf(dig(spec, 'startupProbe')) + allowanceOf(dig(spec, 'readinessProbe'));
  return {
    state: 'failing',
    label: 'Not ready',
    reason: 'Unhealthy',
    message: probe
      ? `${name} is running, but fails its ${type} probe${path ? `, GET ${path}` : ''}.`
      : `${name} is running, but is not ready.`,
    since,
    steps: stepsOf(
      container.logs(false),
      probe ? container.edit(`${type} probe`, `${type}Probe`) : undefined,
    ),
    probes: probesOf(container, [type], 'is running, but fails', container.logs(false)),
    // Counted from the container's start, so one that has long been ready has no grace.
    graceEnds: started + allowance + WARM_UP_MS,
    meanwhile: STARTING,
  };
}

/** Between two crashes a container runs. If it is steady and still not ready, the crash is no longer the cause. */
function runningAgain(pod: JsonObject, container: Container, crashing: Diagnosis): Diagnosis {
  const unready = failingProbe(pod, container);
  const last = dig(container.status, 'lastState', 'terminated');
  const steadyFrom = Date.parse(stringAt(last, 'finishedAt') ?? '') + STEADY_MS;
  const rebooted = stringAt(last, 'reason') === 'Unknown';
  if (rebooted || Date.parse(crashing.since ?? '') > steadyFrom) return unready;
  const { probes = [], ...meanwhile } = crashing;
  return { ...unready, probes, graceEnds: steadyFrom || Infinity, meanwhile };
}

/** Every container is ready and the Pod is not: a readiness gate is shut, or its Node has fallen silent. */
function heldBack(pod: JsonObject): Diagnosis {
  const { reason, text, since } = conditionOf(pod, 'Ready') ?? {};
  const name = stringAt(pod, 'spec', 'nodeName') ?? '';
  const problem = { state: 'failing', label: 'Not ready', since } as const;
  if (reason === 'ReadinessGatesNotReady')
    return afterGrace({ ...problem, reason, message: sentence(text ?? reason) }, START_GRACE_MS, STARTING);
  return {
    ...problem,
    reason: 'NodeLost',
    message: `Its Node, ${name}, no longer reports it as ready.`,
    steps: [{ type: 'open', object: { apiVersion: 'v1', kind: 'Node', name } }],
  };
}

function notStarted(pod: JsonObject): Diagnosis {
  const object = refOf(pod);
  if (listAt(pod, 'spec', 'schedulingGates').length > 0)
    return progressing('Gated', 'A scheduling gate holds it back.');
  const running = containerStatuses(pod).find((status) => dig(status, 'state', 'running'));
  const init = stringAt(running, 'name');
  const placed = stringAt(pod, 'spec', 'nodeName') !== undefined;
  const waiting = placed ? 'Its containers have not started.' : 'No scheduler has placed it.';
  const problem: Health = {
    state: 'warning',
    label: placed ? 'Not started' : 'Pending',
    reason: placed ? 'ContainerCreating' : 'Pending',
    message: init ? `It still waits for ${init} to finish.` : waiting,
    since: conditionOf(pod, 'PodScheduled')?.since ?? createdAtOf(pod),
    steps: [init ? containerOf(pod, init).logs(false) : { type: placed ? 'events' : 'scheduling', object }],
  };
  return {
    ...afterGrace(problem, START_GRACE_MS, STARTING),
    explainedBy: init ? undefined : WARNING_REASONS.unstarted,
  };
}

export function diagnosePod(pod: JsonObject): Diagnosis {
  const phase = stringAt(pod, 'status', 'phase');
  if (phase === 'Succeeded') return healthy('Completed');
  if (holding(pod, 'Ready')) return recentCrash(pod) ?? healthy('Running');

  const trouble = troubleOf(pod);
  if (trouble && phase === 'Failed') return ended(pod, trouble);
  if (trouble && trouble.container === undefined) return unschedulable(pod, trouble);
  if (trouble?.container !== undefined) {
    const container = containerOf(pod, trouble.container);
    const cause = trouble.run
      ? crash(container, trouble.run === 'previous')
      : cannotStart(pod, container, trouble);
    const problem: Diagnosis = { ...cause, state: 'failing', since: unreadySince(pod) };
    if (!dig(container.status, 'state', 'running')) return problem;
    return runningAgain(pod, container, problem);
  }

  const statuses = containerStatuses(pod);
  if (phase !== 'Running' || statuses.length === 0) return notStarted(pod);
  const unready = statuses.filter((status) => dig(status, 'ready') !== true);
  const running = stringAt(
    unready.find((status) => dig(status, 'state', 'running')),
    'name',
  );
  if (running) return failingProbe(pod, containerOf(pod, running));
  if (unready.length === 0) return heldBack(pod);
  // A Job's container has ended well, while another runs on.
  return unready.every((status) => dig(status, 'state', 'terminated')) ? healthy('Running') : notStarted(pod);
}
