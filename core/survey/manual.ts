import type { Owner } from '#core/api/common.ts';
import type { Shape } from '#core/api/schema.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import { asStored, leavesIn } from '#core/drift/rendered.ts';
import { allClaims } from '#core/fields/claims.ts';
import { ownerOf, readOwner } from '#core/fields/entries.ts';
import { has, setOf, touches } from '#core/fields/field-set.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { type FieldPath, itemKeyOf, pathId } from '#core/fields/path.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { differencesFrom } from '#core/forecast/differences.ts';
import { withForecasts } from '#core/forecast/forecast.ts';
import {
  isManual,
  type ManualClaim,
  manualClaimsOf,
  withoutItemNames,
} from '#core/forecast/manual-claims.ts';
import { isAbout, type Reading, shownAt } from '#core/forecast/reading.ts';
import type { Evidence } from '#core/forecast/situation.ts';
import { toPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, type Json, type JsonObject, listAt } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { proposalsOf, proposes, viewOfProposal } from '#core/pause/proposals.ts';
import { recordedOn, type SwitchRecord } from '#core/pause/record.ts';
import { switchesAgainst } from '#core/pause/switches.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { type Planned, stays } from '#core/reconcilers/forecaster.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { isSecret, maskSecret } from '#core/secrets/mask.ts';
import { deployerOf, mayBeDeployed } from './deployer.ts';

/** A survey holds all its findings at once, and one value can be a whole file. */
export const LONGEST_VALUE = 2000;

/** Those on a value that is there. A claim on a map or a list as such is left over from making it. */
export function shownClaimsOf(object: JsonObject, shape: Shape, switches?: readonly Switch[]): ManualClaim[] {
  return withoutItemNames(manualClaimsOf(object, switches)).filter(({ path }) => {
    const found = locate(object, shape, path);
    return found && (itemKeyOf(path.at(-1)) || !childrenOf(found.value, found.shape)?.length);
  });
}

/** A test of an object's metadata, cheapest part first. */
export const mayHaveManualChanges = (object: JsonObject): boolean =>
  listAt(object, 'metadata', 'managedFields').some((entry) => isManual(readOwner(entry))) &&
  mayBeDeployed(object) &&
  manualClaimsOf(object).length > 0;

/** The API server records no owner for these. */
const IDENTITY = setOf(['/apiVersion', '/kind', '/metadata/name', '/metadata/namespace'].map(pathOfPointer));

/** A deletion erases every claim on the field, so metadata is enough to tell that one of the source's may be gone. */
export function mayLackFields(object: JsonObject, rendered: JsonObject, shape: Shape): boolean {
  const writers = writersOf(object);
  const claimed = allClaims(writers);
  // Only an apply claims a zero value that the cluster does not store.
  const claimsZeros = writers.some(({ operation }) => operation === 'Apply');
  return leavesIn(asStored(rendered, object), shape).some(
    ({ path, value }) => (claimsZeros || Boolean(value)) && !has(IDENTITY, path) && !touches(claimed, path),
  );
}

function valuesAt(
  path: FieldPath,
  shape: Shape,
  shown: JsonObject,
  source: Json | undefined,
): Pick<ManualField, 'value' | 'before'> {
  const [value, before] = [shown, source]
    .map((version) => (version ? locate(version, shape, path)?.value : undefined))
    .map((each) => (each !== undefined && stringifyJson(each).length <= LONGEST_VALUE ? each : undefined));
  const isTooLong = value === undefined && locate(shown, shape, path) !== undefined;
  return isTooLong || equal(value, before) ? { value } : { value, before };
}

const pausesProtecting = (object: JsonObject, parents: Parent[]): SwitchRecord[] =>
  parents
    .flatMap((parent) => switchesAgainst(parent, object))
    .flatMap(({ definition, target }) => recordedOn(target).get(definition.id) ?? []);

/** Kubernetes records the program that wrote, never the user. Only a pause names one. */
function pauseAround(pauses: SwitchRecord[], { time = '' }: Owner): ManualField['during'] {
  // The time of a write is in whole seconds.
  const record = pauses.find(({ since }) => Date.parse(since) < Date.parse(time) + 1000);
  return record && { by: record.by, reason: record.reason };
}

function stageOf(
  object: JsonObject,
  pauses: SwitchRecord[],
  { path, owner, forecast, shared }: ManualField,
): Pick<ManualField, 'stage' | 'proposal' | 'givenUp'> {
  if (shared || forecast.inSource) {
    const isOpen = pauses.length > 0 || forecast.afterResume !== undefined || owner.manager === EDIT_MANAGER;
    return { stage: isOpen ? 'in-git' : 'done' };
  }
  const proposals = proposalsOf(pauses.flatMap((pause) => pause.for));
  const proposal = proposals.findLast((each) => proposes(each, refOf(object), path));
  if (proposal) return { stage: 'proposed', proposal: viewOfProposal(proposal) };
  const isGivenUp = proposals.some(({ discard }) => proposes({ fields: discard }, refOf(object), path));
  return { stage: 'cluster', givenUp: isGivenUp || undefined };
}

/** A deletion leaves no trace of who made it. */
const NOBODY: Owner = { manager: '', operation: 'Update' };

function deletionsFrom(reading: Reading, object: JsonObject, parents: Parent[], shape: Shape): Planned[] {
  return parents
    .filter((parent) => isAbout(reading, parent))
    .flatMap((parent) => differencesFrom(reading, object, parent, shape, setOf([])).manual)
    .filter(({ op }) => op === 'remove');
}

/** The fields that people hold on a whole object, if a GitOps tool, Helm or a bundle manages it. */
export function manualChangesOn(
  object: JsonObject,
  parents: Parent[],
  evidence: Evidence,
): ManualFinding | undefined {
  const { shape } = evidence;
  const deployer = deployerOf(object, parents);
  const reading = evidence.reading?.state === 'read' ? evidence.reading : undefined;
  const held = shownClaimsOf(object, shape, evidence.definitions);
  const deletions = reading ? deletionsFrom(reading, object, parents, shape) : [];
  const claims = [...held, ...deletions.map(({ path }) => ({ path, from: NOBODY }))];
  if (!deployer || claims.length === 0) return undefined;

  const { entries } = deployer;
  const shown = maskSecret(object);
  const source =
    reading?.shown ?? (deployer.clientSide && !isSecret(object) ? evidence.lastApplied : undefined);
  const pauses = pausesProtecting(object, parents);
  const deployed = allClaims(entries);
  const planned = held.map(({ path }) => ({
    id: pathId(path),
    path,
    pointer: toPointer(stepsOf(object, shape, path)),
    op: 'replace' as const,
    takenFrom: [],
    standing: true,
  }));
  const changes = withForecasts(object, parents, [...planned, ...deletions], evidence);
  const fields = claims.flatMap(({ path, from }, index): ManualField[] => {
    const change = changes[index];
    if (!change) return [];
    const deleted = from === NOBODY;
    const shared = !deleted && has(deployed, path);
    const forecast = shared ? stays(`${nameOf(deployer.ref)} now sets the same value.`) : change.forecast;
    const values = valuesAt(path, shape, shown, source);
    const during = pauseAround(pauses, from);
    const fromSource = reading && {
      sets: shownAt(reading, shape, path) !== undefined,
      putBack: reading.drift.find((each) => each.source !== undefined && pathId(each.path) === pathId(path))
        ?.putBack,
    };
    const before = forecast.inSource ? undefined : values.before;
    const field = { pointer: change.pointer, path, ...values, before, owner: from, during, forecast, shared };
    return [{ ...field, ...stageOf(object, pauses, field), fromSource, ...(deleted && { deleted }) }];
  });
  const heir: Owner | undefined = entries.find(({ operation }) => operation === 'Apply') ?? entries[0];
  return {
    ref: refOf(object),
    uid: uidOf(object),
    managedBy: deployer.ref,
    heir: heir && ownerOf({ ...heir, time: undefined }),
    fields,
  };
}
