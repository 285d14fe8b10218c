import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import type { Deploy } from '#core/reconcilers/deploy.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { secretValuesOf, storedObjects } from './recipe.ts';
import { readRelease, revisionsOf } from './storage.ts';

/** Helm's own default limit. Each takes a request and a parse of the whole manifest. */
const MOST_REVISIONS = 10;
/** Helm stores a revision first, and writes its objects once its hooks have run, by default within five minutes. */
const HOOKS_MS = 5 * 60_000;

function outcomeOf(status: string): string {
  if (status === 'deployed' || status === 'superseded') return '';
  return status === 'failed' ? ' failed, perhaps before it changed this' : ` is ${status}`;
}

/** `open` are the values that an installer sets in the open. */
export async function releaseDeploys(
  { name, namespace = 'default' }: Pick<ObjectRef, 'name' | 'namespace'>,
  lookup: Lookup,
  open: JsonObject = {},
): Promise<Deploy[]> {
  const revisions = (await revisionsOf(name, namespace, lookup)).slice(0, MOST_REVISIONS);
  return revisions.map((revision) => ({
    id: revision.uid,
    time: revision.created,
    ended: new Date(Date.parse(revision.created) + HOOKS_MS).toJSON(),
    summary: `Revision ${revision.number} of the Helm release ${name}${outcomeOf(revision.status)}.`,
    revision: revision.number,
    async readContents() {
      const release = await readRelease(name, namespace, lookup, revision);
      const chart = ['name', 'version'].map((key) => stringAt(release.chart, 'metadata', key)).join(' ');
      const objects = storedObjects(release);
      return { objects, secretValues: secretValuesOf(release, objects, open), source: `Chart ${chart}.` };
    },
  }));
}
