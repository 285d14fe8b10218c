import type { JsonObject } from '#core/json/value.ts';
import { annotationOf, describeRef, groupKindOf } from '#core/object/identity.ts';
import { idOf, groupKindDefinedBy, type Member } from './members.ts';
import { byApplyOrder, stepOf, STEPS } from './order.ts';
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
}

interface Place {
  postCluster: boolean;
  wave: number;
  step: number;
}

export interface Stage extends Place {
  title: string;
  members: Staged[];
}

const compare = (a: Place, b: Place): number =>
  Number(a.postCluster) - Number(b.postCluster) || a.wave - b.wave || a.step - b.step;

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
  return wave === undefined ? undefined : Number(wave);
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

function withLinks(members: Member[]): Map<string, Staged> {
  const ids = new Set(members.map(({ id }) => id));
  const definers = new Map(members.map(({ manifest, id }) => [groupKindDefinedBy(manifest), id]));
  return new Map(
    members.map((member) => {
      const home = idOf({ apiVersion: 'v1', kind: 'Namespace', name: member.ref.namespace ?? '' });
      const needs = [home, definers.get(groupKindOf(member.ref)) ?? ''].filter((id) => ids.has(id));
      return [member.id, { ...member, needs, dependsOn: dependenciesOf(member) }];
    }),
  );
}

function titleOf({ postCluster, wave, step }: Place, hasWaves: boolean): string {
  const named = Object.entries(STEPS).find(([, each]) => each === step)?.[0];
  const what =
    named ?? (step > STEPS.webhooks ? 'dependants of webhooks' : `dependants ${step - STEPS.objects}`);
  const title = [postCluster && 'after the cluster is up', hasWaves && `wave ${wave}`, what]
    .filter(Boolean)
    .join(': ');
  return title.charAt(0).toUpperCase() + title.slice(1);
}

/** The order of applying: by phase, then wave, then kind, with each object after all that it depends on. */
export function stagesOf(members: Member[]): Stage[] {
  const linked = withLinks(members);
  const waves = new Set(members.map((member) => waveOf(member) ?? 0));
  const firstWave = Math.min(...waves);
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
    let place = {
      postCluster: isPostCluster(member),
      wave: wave ?? (step === STEPS.definitions ? firstWave : 0),
      step,
    };
    for (const earlier of [...member.needs, ...member.dependsOn].flatMap((id) => linked.get(id) ?? [])) {
      const before = placeOf(earlier, [...trail, member]);
      if (compare(before, place) < 0) continue;
      if (wave !== undefined && before.wave > wave) {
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
  const stages: Stage[] = [];
  for (const { member, place } of placed.toSorted(
    (a, b) => compare(a.place, b.place) || byApplyOrder(a.member.ref, b.member.ref),
  )) {
    const last = stages.at(-1);
    if (last && compare(last, place) === 0) last.members.push(member);
    else stages.push({ ...place, title: titleOf(place, waves.size > 1), members: [member] });
  }
  return stages;
}
