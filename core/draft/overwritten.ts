import type { Change } from '#core/api/edit.ts';
import type { ObjectView } from '#core/api/object.ts';
import { locate } from '#core/fields/locate.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import { equal, type Json } from '#core/json/value.ts';
import { readYaml } from '#core/yaml/read.ts';

type Changed = Pick<Change, 'path' | 'untyped'>;

/** A field that no longer has the value that an edit wrote. With no `now`, it is absent. */
export interface Overwritten extends Pick<Change, 'path'> {
  now?: Json;
}

/** What the user asked for and expects to last. A restart has done its work whatever becomes of its mark. */
export const isMeantToLast = (change: Changed): boolean => !change.untyped && !isRestartMark(change);

/** `written` is the object's text just after the edit. Both texts hide a Secret's values, so a change of one is not seen. */
export function overwrittenSince(
  written: string,
  changes: Changed[],
  { yaml, shape }: Pick<ObjectView, 'yaml' | 'shape'>,
): Overwritten[] {
  const [then, live] = [readYaml(written), readYaml(yaml)];
  return changes.filter(isMeantToLast).flatMap(({ path }) => {
    const now = locate(live, shape, path)?.value;
    return equal(locate(then, shape, path)?.value, now) ? [] : [{ path, now }];
  });
}
