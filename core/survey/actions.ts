import type { EditRequest } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView, OwnedField } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import { exportPatch } from '#core/edit/export.ts';
import { mergePartial } from '#core/edit/partial.ts';
import { revert } from '#core/edit/revert.ts';
import { ownerId } from '#core/fields/entries.ts';
import { covers, pathsOf, setOf } from '#core/fields/field-set.ts';
import { describePath, type FieldPath, isItemKey, isWithin, itemsAlong, pathId } from '#core/fields/path.ts';
import { isKeyedByValue } from '#core/forecast/manual-claims.ts';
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
  const holds = ({ path, owner, deleted }: ManualField): boolean =>
    deleted
      ? !view.fields.some((field) => pathId(field.path) === pathId(path))
      : view.fields.some(
          (field) =>
            pathId(field.path) === pathId(path) &&
            field.owners.some((each) => ownerId(each) === ownerId(owner)),
        );
  if (view.uid === uid && fields.every(holds)) return;
  throw new Failure('stale', `${describeRef(ref)} has changed since the survey. Scan again.`);
}

type Held = Pick<ManualField, 'path' | 'owner'>;

/** What goes when these fields go: a list item that was added by hand goes with the last of its fields. */
export function extentsOf(owned: OwnedField[], fields: Held[]): FieldPath[] {
  const chosen = setOf(fields.map(({ path }) => path));
  const isSpent = (item: FieldPath, { owner }: Held): boolean => {
    const inside = owned.filter((field) => isWithin(field.path, item));
    const isLeaf = (at: FieldPath): boolean =>
      !inside.some((other) => other.path.length > at.length && isWithin(other.path, at));
    return (
      inside.some((field) => field.path.length === item.length) &&
      inside.every(
        (field) =>
          field.owners.every((each) => ownerId(each) === ownerId(owner)) &&
          (covers(chosen, field.path) || isItemKey(field.path) || !isLeaf(field.path)),
      )
    );
  };
  return fields.map((field) => itemsAlong(field.path).find((item) => isSpent(item, field)) ?? field.path);
}

export const without = (manifest: JsonObject, shape: Shape, paths: FieldPath[]): JsonObject =>
  pathsOf(setOf(paths)).reduce((rest, path) => revert(rest, {}, shape, path), manifest);

const textWithout = ({ yaml, shape }: ObjectView, paths: FieldPath[]): string =>
  writeYaml(without(readYaml(yaml) as JsonObject, shape, paths));

function returnWarning({ managedBy }: ManualFinding, { path, shared, fromSource }: ManualField): string[] {
  if (fromSource && !fromSource.sets) return [];
  const by = nameOf(managedBy);
  const when = reconcilerTypeOf(managedBy)?.runName ?? 'run';
  return [
    shared || fromSource
      ? `${by} sets ${describePath(path)} too, so it returns at the next ${when}.`
      : `If ${by} sets ${describePath(path)}, it returns with that value at the next ${when}, and is unset until then.`,
  ];
}

/** The edit that gives these fields the source's values, where those are known, and takes the others out. */
export function removalOf(view: ObjectView, finding: ManualFinding, fields = finding.fields): Removal {
  assertCurrent(view, finding, fields);
  const { uid, resourceVersion, yaml: base, shape } = view;
  const removed = fields.filter(({ fromSource }) => !fromSource?.putBack);
  const draft = fields
    .flatMap(({ fromSource }): JsonObject[] => (fromSource?.putBack ? [fromSource.putBack] : []))
    .reduce(
      (manifest, partial) => mergePartial(manifest, partial, shape),
      without(readYaml(base) as JsonObject, shape, extentsOf(view.fields, removed)),
    );
  return {
    request: { uid, resourceVersion, base, draft: writeYaml(draft) },
    warnings: [...new Set(removed.flatMap((field) => returnWarning(finding, field)))],
  };
}

/** The `patches` of a kustomization.yaml that give these fields the values that they have now. */
export function patchForGit(view: ObjectView, finding: ManualFinding, fields = finding.fields): string {
  assertCurrent(view, finding, fields);
  // Port 8080 may be new, or may be what Git has as port 80. Only the whole list is right in both cases.
  const paths = extentsOf(view.fields, fields).map((path) =>
    isKeyedByValue(path) ? path.slice(0, -1) : path,
  );
  return exportPatch(view.yaml, { ...view, yaml: textWithout(view, paths) });
}
