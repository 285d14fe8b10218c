import type { Owner } from '#core/api/common.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import { allClaims } from '#core/fields/claims.ts';
import { ownerOf, readOwner } from '#core/fields/entries.ts';
import { has } from '#core/fields/field-set.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { isItemKey, isWithin, pathId } from '#core/fields/path.ts';
import { withForecasts } from '#core/forecast/forecast.ts';
import { isManual, type ManualClaim, manualClaimsOf } from '#core/forecast/manual-changes.ts';
import type { Evidence } from '#core/forecast/situation.ts';
import { toPointer } from '#core/json/pointer.ts';
import { type JsonObject, listAt } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { markedTypes } from '#core/reconcilers/chain.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { stays } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

const deploys = ({ role }: ReconcilerType): boolean => role === 'deployer';

/** The GitOps tool or Helm release among an object's reconcilers. */
export const deployerAmong = (parents: Parent[]): Parent | undefined =>
  parents.find(({ type }) => deploys(type));

/** To set a field of a list item one must name the item, which is no change of its own. */
function claimsOn(object: JsonObject): ManualClaim[] {
  const claims = manualClaimsOf(object);
  const onlyNames = ({ path }: ManualClaim): boolean =>
    isItemKey(path) &&
    claims.some((other) => !isItemKey(other.path) && isWithin(other.path, path.slice(0, -1)));
  return claims.filter((claim) => !onlyNames(claim));
}

/** A test of an object's metadata, cheapest part first. */
export const mayHaveManualChanges = (object: JsonObject): boolean =>
  listAt(object, 'metadata', 'managedFields').some((entry) => isManual(readOwner(entry))) &&
  markedTypes(object).some(deploys) &&
  claimsOn(object).length > 0;

/** The fields that people hold on a whole object, if a GitOps tool or Helm manages it. */
export function manualChangesOn(
  object: JsonObject,
  parents: Parent[],
  evidence: Evidence,
): ManualFinding | undefined {
  const { shape } = evidence;
  const deployer = deployerAmong(parents);
  const claims = claimsOn(object).filter(({ path }) => locate(object, shape, path));
  if (!deployer || claims.length === 0) return undefined;

  const entries = writersOf(object).filter((entry) => !entry.subresource && isWrittenBy(deployer, entry));
  const deployed = allClaims(entries);
  const planned = claims.map(({ path }) => ({
    id: pathId(path),
    path,
    pointer: toPointer(stepsOf(object, shape, path)),
    op: 'replace' as const,
    takenFrom: [],
    standing: true,
  }));
  const changes = withForecasts(object, parents, planned, evidence);
  const fields = claims.flatMap(({ path, from }, index): ManualField[] => {
    const change = changes[index];
    if (!change) return [];
    const shared = has(deployed, path);
    const forecast = shared ? stays(`${nameOf(deployer.ref)} now sets the same value.`) : change.forecast;
    return [{ pointer: change.pointer, path, owner: from, forecast, shared }];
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
