import type { Shape } from '#core/api/schema.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import type { Deploy, DeployContents } from '#core/reconcilers/deploy.ts';
import { renderedAs } from '#core/drift/rendered.ts';
import { renderedChange } from './changes.ts';
import type { Recollection } from './recollection.ts';

const windowOf = ({
  time,
  started = time,
  ended = time,
}: Deploy): Pick<Recollection, 'earliest' | 'latest'> => ({
  earliest: Date.parse(started),
  latest: Date.parse(ended),
});

/** The runs of a reconciler that does not say what each one changed. */
export function runsOf(
  reconciler: JsonObject,
  manager: string | undefined,
  deploys: Deploy[],
  members: JsonObject[],
): Recollection[] {
  const uid = uidOf(reconciler);
  return deploys.map((deploy) => ({
    ...windowOf(deploy),
    members: members.map(uidOf),
    entry: {
      id: `run/${uid}/${deploy.id}`,
      object: refOf(reconciler),
      uid,
      time: deploy.time,
      event: 'note',
      origin: 'reconciler',
      manager,
      commit: deploy.commit ? { id: deploy.commit } : undefined,
      user: deploy.user,
      note: deploy.summary,
      changes: [],
    },
  }));
}

/** A revision of a release. One whose contents could not be read has none. */
export type Released = Deploy & { contents?: DeployContents };

/** What each revision of a release, newest first, changed in one of its objects. */
export function releasesOf(
  live: JsonObject,
  manager: string | undefined,
  revisions: Released[],
  shape: Shape,
): Recollection[] {
  const uid = uidOf(live);
  const secretValues = [...new Set(revisions.flatMap(({ contents }) => contents?.secretValues ?? []))];
  const between = (before: JsonObject[], after: JsonObject[]): ReturnType<typeof renderedChange> =>
    renderedChange(live, { before, after, secretValues }, shape);
  const newest = revisions[0]?.contents;
  return revisions.flatMap((deploy, index): Recollection[] => {
    const { contents, revision = 1 } = deploy;
    if (!contents) return [];
    const previous = revisions[index + 1];
    const before = revision === 1 ? [] : previous?.revision === revision - 1 && previous.contents?.objects;
    const change = before
      ? between(before, contents.objects)
      : renderedAs(contents.objects, live) && { event: 'note' as const, changes: [] };
    if (!change) return [];
    const unknown = before ? [] : ['What it changed is not known without the revision before it.'];
    const note = [deploy.summary, contents.source, ...unknown].join(' ');
    const id = `release/${uid}/${deploy.id}`;
    const entry = { id, object: refOf(live), uid, time: deploy.time, manager, revision, note, ...change };
    const since = (newest && between(contents.objects, newest.objects)?.changes) ?? [];
    const release = since.length > 0 ? { revision, since } : undefined;
    return [{ ...windowOf(deploy), entry: { ...entry, release, origin: 'release' } }];
  });
}
