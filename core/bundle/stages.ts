import type { JsonObject } from '#core/json/value.ts';
import { annotationOf, describeRef, groupKindOf } from '#core/object/identity.ts';
import { runsToCompletion } from '#core/readiness/completion.ts';
import type { Hook } from '#core/reconcilers/hook.ts';
import { hookOf } from './hooks.ts';
import { idOf, groupKindDefinedBy, type Member } from './members.ts';
import { byApplyOrder, referentOf, stepOf, STEPS } from './order.ts';
import { failureAt } from './files.ts';
import type { BundleDocument } from './read.ts';

export const WAVE = 'argocd.argoproj.io/sync-wave';
export const DEPENDS_ON = 'config.kubernetes.io/depends-on';
export const PHASE = 'kadastre/phase';
const REFERENCE = /^[^/]*\/(namespaces\/[^/]+\/)?[^/]+\/[^/]+$/;

export interface Staged extends Member {
  /** The bundle's own Namespace and CRD of this object. */
  needs: string[];
  /** What must be ready first, in the bundle or not. */
  dependsOn: string[];
  /** The bundle's own role of a binding, or ServiceAccount of a token. */
  referent?: string;
  hook?: Hook;
}

const HOOK_PHASES = { before: -1, during: 0, after: 1 };

interface Place {
  postCluster: boolean;
  /** One of HOOK_PHASES. What is no hook is `during`. */
  hookPhase: number;
  wave: number;
  step: number;
}

export interface Stage extends Place {
  title: string;
  members: Staged[];
}

const byWave = (a: Omit<Place, 'step'>, b: Omit<Place, 'step'>): number =>
  Number(a.postCluster) - Number(b.postCluster) || a.hookPhase - b.hookPhase || a.wave - b.wave;
const compare = (a: Place, b: Place): number => byWave(a, b) || a.step - b.step;

export const isSameWave = (a: Stage, b: Stage): boolean => byWave(a, b) === 0;

function refuse({ source, lineNear }: BundleDocument, annotation: string, message: string): never {
  throw failureAt([{ file: source.file, line: lineNear(['metadata', 'annotations', annotation]), message }]);
}

export function isPostCluster(document: BundleDocument): boolean {
  const phase = annotationOf(document.manifest, PHASE);
  if (phase !== undefined && phase !== 'post-cluster')
    refuse(document, PHASE, `${PHASE} can only be post-cluster.`);
  return phase !== undefined;
}

function waveOf(member: Member): number | undefined {
  const wave = annotationOf(member.manifest, WAVE)?.trim();
  if (wave !== undefined && !/^[+-]?\d{1,9}$/.test(wave))
    refuse(member, WAVE, `${WAVE} must be a whole number.`);
  return wave === undefined ? hookOf(member.manifest)?.weight : Number(wave);
}

export const referencesOf = (object: JsonObject): string[] =>
  annotationOf(object, DEPENDS_ON)
    ?.split(',')
    .map((each) => each.trim()) ?? [];

function dependenciesOf(member: Member): string[] {
  const references = referencesOf(member.manifest);
  const bad = references.find((each) => !REFERENCE.test(each));
  if (bad !== undefined)
    refuse(member, DEPENDS_ON, `"${bad}" is not group/Kind/name or group/namespaces/namespace/Kind/name.`);
  return references;
}

/** For each hook that runs in turn, the one of the same phase and weight that runs just before it. */
function turnsOf(members: Member[]): Map<string, string[]> {
  const latest = new Map<string, string[]>();
  const turns = new Map<string, string[]>();
  const runners = members.filter(({ manifest }) => runsToCompletion(manifest));
  for (const member of runners.toSorted((a, b) => (a.ref.name < b.ref.name ? -1 : 1))) {
    const hook = hookOf(member.manifest);
    if (hook?.pace !== 'turns' || referencesOf(member.manifest).length > 0) continue;
    const queue = `${hook.phase} ${waveOf(member)}`;
    turns.set(member.id, latest.get(queue) ?? []);
    latest.set(queue, [member.id]);
  }
  return turns;
}

function withLinks(members: Member[]): Map<string, Staged> {
  const turns = turnsOf(members);
  const ids = new Set(members.map(({ id }) => id));
  const definers = new Map(members.map(({ manifest, id }) => [groupKindDefinedBy(manifest), id]));
  return new Map(
    members.map((member) => {
      const home = idOf({ apiVersion: 'v1', kind: 'Namespace', name: member.ref.namespace ?? '' });
      const needs = [home, definers.get(groupKindOf(member.ref)) ?? ''].filter((id) => ids.has(id));
      const dependsOn = turns.get(member.id) ?? dependenciesOf(member);
      const referent = [referentOf(member.manifest)].find((id) => id && ids.has(id));
      return [member.id, { ...member, needs, dependsOn, referent, hook: hookOf(member.manifest) }];
    }),
  );
}

function titleOf({ postCluster, hookPhase, wave, step }: Place, hasWaves: boolean): string {
  const named = Object.entries(STEPS).find(([, each]) => each === step)?.[0];
  const what =
    named ?? (step > STEPS.webhooks ? 'dependants of webhooks' : `dependants ${step - STEPS.objects}`);
  const hooks = hookPhase !== HOOK_PHASES.during && (hookPhase < 0 ? 'before the rest' : 'after the rest');
  const title = [postCluster && 'after the cluster is up', hooks, hasWaves && `wave ${wave}`, what]
    .filter(Boolean)
    .join(': ');
  return title.charAt(0).toUpperCase() + title.slice(1);
}

/** The order of applying: by phase, then as a hook before or after the rest, then by wave, then kind, with each object after all that it depends on. */
export function stagesOf(members: Member[]): Stage[] {
  const linked = withLinks(members);
  const hookPhaseOf = ({ hook }: Staged): number => HOOK_PHASES[hook?.phase ?? 'during'];
  const [first] = [...linked.values()]
    .map((member) => ({ postCluster: false, hookPhase: hookPhaseOf(member), wave: waveOf(member) ?? 0 }))
    .toSorted(byWave);
  const hasPostCluster = members.some(isPostCluster);
  const places = new Map<string, Place>();

  function placeOf(member: Staged, trail: Staged[]): Place {
    const known = places.get(member.id);
    if (known) return known;
    if (trail.includes(member)) {
      const cycle = [...trail.slice(trail.indexOf(member)), member].map(({ ref }) => describeRef(ref));
      refuse(member, DEPENDS_ON, `These depend on one another: ${cycle.join(' → ')}.`);
    }
    const step = stepOf(member.ref);
    const wave = waveOf(member);
    const goesFirst = wave === undefined && step === STEPS.definitions;
    let place = {
      hookPhase: hookPhaseOf(member),
      wave: wave ?? 0,
      ...(goesFirst && first),
      postCluster: isPostCluster(member) || (hasPostCluster && member.hook?.phase === 'after'),
      step,
    };
    // The tiers of a stage put a referent first, so the same stage will do. A wave that is written out is obeyed.
    const referent = linked.get(member.referent ?? '');
    if (referent && wave === undefined && !referent.dependsOn.includes(member.id)) {
      const its = placeOf(referent, [...trail, member]);
      if (compare(its, place) > 0) place = { ...its, step: Math.max(step, its.step) };
    }
    for (const earlier of [...member.needs, ...member.dependsOn].flatMap((id) => linked.get(id) ?? [])) {
      const before = placeOf(earlier, [...trail, member]);
      if (compare(before, place) < 0) continue;
      if (wave !== undefined && before.hookPhase === place.hookPhase && before.wave > wave) {
        refuse(
          member,
          WAVE,
          `This is in wave ${wave}, but needs ${describeRef(earlier.ref)} of wave ${before.wave}.`,
        );
      }
      place = { ...before, step: Math.max(step, before.step + 1) };
    }
    places.set(member.id, place);
    return place;
  }

  const placed = [...linked.values()].map((member) => ({ member, place: placeOf(member, []) }));
  const hasWaves = ({ hookPhase, wave }: Place): boolean =>
    placed.some(({ place }) => place.hookPhase === hookPhase && place.wave !== wave);
  const stages: Stage[] = [];
  for (const { member, place } of placed.toSorted(
    (a, b) => compare(a.place, b.place) || byApplyOrder(a.member.ref, b.member.ref),
  )) {
    const last = stages.at(-1);
    if (last && compare(last, place) === 0) last.members.push(member);
    else stages.push({ ...place, title: titleOf(place, hasWaves(place)), members: [member] });
  }
  return stages;
}

/**
 * Which of the applied objects must be ready before `stage` starts: what it depends on, and at a new wave all of them.
 * Unless asked to `wait`, hooks that go by turns wait only for each other, since the rest may need such a hook to get ready.
 */
export function awaitedBefore(
  stage: Stage,
  previous: Stage | undefined,
  wait = false,
): (member: Staged) => boolean {
  const needed = new Set(stage.members.flatMap(({ dependsOn }) => dependsOn));
  const isNewWave = previous !== undefined && !isSameWave(previous, stage);
  const takesTurns = ({ hook }: Staged): boolean => hook?.pace === 'turns';
  const needsHealth =
    previous?.postCluster === stage.postCluster && (wait || !stage.members.every(takesTurns));
  return (member) =>
    needed.has(member.id) || (isNewWave && (isRunningHook(member) || (needsHealth && !takesTurns(member))));
}

export const isRunningHook = ({ hook, manifest }: Staged): boolean =>
  hook !== undefined && runsToCompletion(manifest);
