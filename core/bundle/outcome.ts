import type { Shape } from '#core/api/schema.ts';
import { diff } from '#core/edit/diff.ts';
import { othersOn } from '#core/edit/losses.ts';
import { heldBy } from '#core/edit/settle.ts';
import { ownerNames } from '#core/blame/runs.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { covers, difference, leavesOf, setOf, touches, union } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath } from '#core/fields/path.ts';
import { shapeFromClaims } from '#core/schema/shape.ts';
import type { Json, JsonObject } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { listOf } from '#core/words.ts';

/** Whether an apply changed the object. A controller's write between our read and the apply does not count. */
export function changedBy(manager: string, before: JsonObject, after: JsonObject): boolean {
  const ours = union(heldBy(before, manager), heldBy(after, manager));
  const shape = shapeFromClaims(allClaims([...entriesOf(before), ...entriesOf(after)]));
  return diff(manifestOf(before), manifestOf(after), shape).some(
    ({ path }) => touches(ours, path) || covers(ours, path),
  );
}

interface Apply {
  manager: string;
  manifest: JsonObject;
  before: JsonObject;
  after: JsonObject;
  shape: Shape;
  /** What client-side apply last sent, which shows the fields that the file used to have. */
  lastApplied?: Json;
}

/** Points out each field that the file no longer has, but that stays because another manager holds it. */
export function lingeringFields({ manager, manifest, before, after, shape, lastApplied }: Apply): string[] {
  const once = lastApplied ? diff(lastApplied, manifest, shape).filter(({ op }) => op === 'remove') : [];
  const dropped = union(
    difference(heldBy(before, manager), heldBy(after, manager)),
    setOf(once.map(({ path }) => path)),
  );
  const others = othersOn(after, manager);
  return leavesOf(dropped)
    .filter((path) => locate(after, shape, path))
    .filter((path) => path.join() !== 'f:metadata,f:annotations')
    .flatMap((path) => {
      const holders = ownerNames(others.filter(({ fields }) => touches(fields, path)));
      if (holders.length === 0) return [];
      const who = `${listOf(holders)} ${holders.length > 1 ? 'hold' : 'holds'}`;
      return `${describePath(path)} is gone from the file, but stays: ${who} it.`;
    });
}
