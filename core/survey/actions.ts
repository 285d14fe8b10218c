import type { EditRequest } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import { exportPatch } from '#core/edit/export.ts';
import { revert } from '#core/edit/revert.ts';
import { ownerId } from '#core/fields/entries.ts';
import { describePath, type FieldPath, isItemKey, isWithin, itemsAlong, pathId } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';

export interface Removal {
  /** For POST /object/edit: first with `dryRun`, then with the previewed changes in `take`. */
  request: EditRequest;
  warnings: string[];
}

/** A survey can be old, and a field that has changed hands since is no longer the one that was shown. */
function assertCurrent(view: ObjectView, { ref, uid }: ManualFinding, fields: ManualField[]): void {
  const holds = ({ path, owner }: ManualField): boolean =>
    view.fields.some(
      (field) =>
        pathId(field.path) === pathId(path) && field.owners.some((each) => ownerId(each) === ownerId(owner)),
    );
  if (view.uid === uid && fields.every(holds)) return;
  throw new Failure('stale', `${describeRef(ref)} has changed since the survey. Scan again.`);
}

/** A list item that was added by hand goes with the last of its fields. */
function extentOf(view: ObjectView, { path, owner }: ManualField, chosen: Set<string>): FieldPath {
  const isSpent = (item: FieldPath): boolean => {
    const inside = view.fields.filter((field) => isWithin(field.path, item));
    const isLeaf = (at: FieldPath): boolean =>
      !inside.some((other) => other.path.length > at.length && isWithin(other.path, at));
    return (
      inside.some((field) => field.path.length === item.length) &&
      inside.every(
        (field) =>
          field.owners.every((each) => ownerId(each) === ownerId(owner)) &&
          (chosen.has(pathId(field.path)) || isItemKey(field.path) || !isLeaf(field.path)),
      )
    );
  };
  return itemsAlong(path).find(isSpent) ?? path;
}

function textWithout(view: ObjectView, finding: ManualFinding, fields: ManualField[]): string {
  assertCurrent(view, finding, fields);
  const chosen = new Set(fields.map(({ path }) => pathId(path)));
  const extents = new Map(
    fields.map((field) => extentOf(view, field, chosen)).map((path) => [pathId(path), path]),
  );
  const object = readYaml(view.yaml) as JsonObject;
  return writeYaml([...extents.values()].reduce((rest, path) => revert(rest, {}, view.shape, path), object));
}

function returnWarning({ managedBy }: ManualFinding, { path, shared }: ManualField): string {
  const by = nameOf(managedBy);
  const when = reconcilerTypeOf(managedBy)?.runName ?? 'run';
  return shared
    ? `${by} sets ${describePath(path)} too, so it returns at the next ${when}.`
    : `If ${by} sets ${describePath(path)}, it returns with that value at the next ${when}, and is unset until then.`;
}

/** The edit that takes these fields out of the object as it is now. */
export function removalOf(view: ObjectView, finding: ManualFinding, fields = finding.fields): Removal {
  const { uid, resourceVersion, yaml: base } = view;
  return {
    request: { uid, resourceVersion, base, draft: textWithout(view, finding, fields) },
    warnings: [...new Set(fields.map((field) => returnWarning(finding, field)))],
  };
}

/** The `patches` of a kustomization.yaml that give these fields the values that they have now. */
export function patchForGit(view: ObjectView, finding: ManualFinding, fields = finding.fields): string {
  return exportPatch(view.yaml, { ...view, yaml: textWithout(view, finding, fields) });
}
