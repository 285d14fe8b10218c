import type { ObjectRef } from '#core/api/common.ts';
import type { Health, NextStep, Problem } from '#core/api/health.ts';
import { groupOf } from '#core/object/identity.ts';
import { needsAttention } from './diagnosis.ts';
import type { Digest } from './digest.ts';
import { type Families, isWorkload } from './family.ts';
import { judge, type Warning } from './health.ts';

export type Mark = Pick<Health, 'state' | 'label' | 'message'>;

export interface Findings {
  /** One for each topmost workload, worst first. */
  problems: Problem[];
  /** By uid: what needs attention, and the owners above it. */
  marks: Map<string, Mark>;
}

interface Cause {
  digest: Digest;
  health: Health;
  line: Digest[];
  rank: number;
}

/** Among equal states: a lost Node explains much else, and what was running matters before what never started. */
const URGENCY = [
  /^NodeNotReady$/,
  /^(OOMKilled|CrashLoopBackOff|Error)$/,
  /Image|^Create|^Failed(Mount|Create)$/,
  /^(Unhealthy|NodeLost)$/,
  /^Unschedulable$/,
];

function rankOf({ state, reason }: Health): number {
  const urgency = URGENCY.findIndex((pattern) => pattern.test(reason));
  return (state === 'failing' ? 0 : URGENCY.length + 1) + (urgency < 0 ? URGENCY.length : urgency);
}

const newestFirst = (a: Digest, b: Digest): number =>
  b.createdAt - a.createdAt || Number(b.ref.name > a.ref.name) - Number(b.ref.name < a.ref.name);

const isPod = ({ type }: Digest): boolean => type === '/Pod';

/** That a rollout is stuck says less than why its Pod does not start. */
const byWeight = (a: Cause, b: Cause): number =>
  a.rank - b.rank || Number(isPod(b.digest)) - Number(isPod(a.digest)) || newestFirst(a.digest, b.digest);

const shareOf = ({ pods }: Problem): number => (pods ? pods.affected / pods.total : 0);

const worstFirst = (a: Problem, b: Problem): number =>
  rankOf(a) - rankOf(b) ||
  shareOf(b) - shareOf(a) ||
  a.object.name.localeCompare(b.object.name) ||
  a.uid.localeCompare(b.uid);

/** A Pod or a Job that failed is history once a later one does well, or its owner asks for nothing more. */
function isHistory(digest: Digest, families: Families): boolean {
  if (!digest.ended || !digest.owner) return false;
  const owner = families.ownerOf(digest);
  const state = owner?.diagnosis?.state;
  if (state === 'suspended') return true;
  if (owner?.type === 'batch/CronJob' ? (owner.succeededAt ?? 0) > digest.createdAt : state === 'healthy')
    return true;
  for (const each of families.childrenOf(digest.owner.uid))
    if (each.type === digest.type && each.diagnosis?.state === 'healthy' && newestFirst(each, digest) < 0)
      return true;
  return false;
}

/** A Pod's field is to be edited in the template that it came from, where a sidecar may have shifted it. */
function inTemplate(step: NextStep, line: Digest[]): NextStep[] {
  if (step.type !== 'edit' || step.container === undefined || line.length === 1) return [step];
  const holder = line.find(({ containers }) => containers);
  const at = holder?.containers?.get(step.container);
  if (!holder || !at) return [];
  return [{ ...step, object: holder.ref, pointer: step.pointer.replace(/^\/spec\/\w+\/\d+/, at) }];
}

const NOT_OF_THE_TEMPLATE = ['Unschedulable', 'NodeLost', 'Terminating', 'Evicted', 'FailedCreate'];

/** Only for a fault of the newest revision, with an earlier one to go back to. */
function rollbackFor({ health, line }: Cause): NextStep[] {
  const workload = line.find(isWorkload);
  if (!workload?.hasEarlierRevision || NOT_OF_THE_TEMPLATE.includes(health.reason)) return [];
  const outdated = line.some(
    ({ type, revision }) => type === 'apps/ReplicaSet' && revision !== workload.revision,
  );
  return outdated ? [] : [{ type: 'rollback', object: workload.ref }];
}

/** A Job says only that it gave up. Its last Pod says why, and has the log. */
function withLastAttempt(cause: Cause, causes: Cause[]): Cause {
  if (cause.digest.type !== 'batch/Job') return cause;
  const [attempt] = causes
    .filter(({ digest }) => digest.owner?.uid === cause.digest.uid)
    .toSorted((a, b) => newestFirst(a.digest, b.digest));
  if (!attempt) return cause;
  const message = `${cause.health.message} ${attempt.health.message}`;
  return { ...cause, health: { ...cause.health, message, steps: attempt.health.steps }, line: attempt.line };
}

interface Top {
  uid: string;
  ref: ObjectRef;
  /** It is known only by the reference to it. */
  unseen?: boolean;
}

/** Pods whose ReplicaSet may not be read still make one problem. */
function topOf(last: Digest, families: Families): Top {
  const { owner } = last;
  if (!owner || families.ownerOf(last) || !['apps', 'batch'].includes(groupOf(owner.apiVersion))) return last;
  const { uid, ...ref } = owner;
  return { uid, ref, unseen: true };
}

function problemOf(top: Top, worst: Cause, causes: Cause[], families: Families): Problem {
  const cause = withLastAttempt(worst, causes);
  const { digest, health, line } = cause;
  const steps = (health.steps ?? []).flatMap((step) => inTemplate(step, line));
  const affected = causes.filter((each) => isPod(each.digest) && !each.digest.ended).length;
  const total = families.podsOf(top.uid).filter(({ ended }) => !ended).length;
  const starts = causes.flatMap((each) => (each.health.label === health.label && each.health.since) || []);
  return {
    ...health,
    object: top.ref,
    uid: top.uid,
    origin: digest.uid === top.uid ? undefined : digest.ref,
    message: health.message ?? health.label,
    since: starts.toSorted()[0],
    pods: affected > 0 && total > 0 ? { affected, total } : undefined,
    steps: steps.toSpliced(1, 0, ...rollbackFor(cause)),
  };
}

const markOf = ({ state, label, message }: Health): Mark => ({ state, label, message });

/** Adds problems that no object's status shows. They come last, and mark only what has no mark yet. */
export function withProblems({ problems, marks }: Findings, more: Problem[]): Findings {
  if (more.length === 0) return { problems, marks };
  return {
    problems: [...problems, ...more],
    marks: new Map([...more.map((problem) => [problem.uid, markOf(problem)] as const), ...marks]),
  };
}

/** While `loading`, a problem waits for its owner to be read, so that it does not show under another name first. */
export function findProblems(
  families: Families,
  warnings: ReadonlyMap<string, Warning[]>,
  now: number,
  loading = false,
): Findings {
  const marks = new Map<string, Mark>();
  const causes: Cause[] = [];
  for (const digest of families.all()) {
    const { diagnosis, ref, uid } = digest;
    if (!diagnosis || diagnosis.state === 'healthy') continue;
    const health = judge(diagnosis, ref, warnings.get(uid) ?? [], now);
    if (!needsAttention(health)) continue;
    marks.set(uid, markOf(health));
    const line = families.lineOf(digest);
    if (!line.some((each) => isHistory(each, families)))
      causes.push({ digest, health, line, rank: rankOf(health) });
  }

  const groups = new Map<string, { top: Top; worst: Cause; causes: Cause[] }>();
  const marked = new Set<string>();
  for (const cause of causes.toSorted(byWeight)) {
    for (const { uid } of cause.line) {
      if (!marked.has(uid)) marks.set(uid, markOf(cause.health));
      marked.add(uid);
    }
    const top = topOf(cause.line.at(-1) ?? cause.digest, families);
    const group = groups.get(top.uid) ?? { top, worst: cause, causes: [] };
    group.causes.push(cause);
    groups.set(top.uid, group);
  }
  const problems = [...groups.values()]
    .filter(({ top }) => !(loading && top.unseen))
    .map((group) => problemOf(group.top, group.worst, group.causes, families));
  return { problems: problems.toSorted(worstFirst), marks };
}
