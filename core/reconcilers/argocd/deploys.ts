import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import type { Deploy } from '#core/reconcilers/deploy.ts';
import { shortRevision } from '#core/source/url.ts';
import { isCommit } from './recipe.ts';

/** Argo CD lists the syncs that succeeded, oldest first. */
export function applicationDeploys(app: JsonObject): Deploy[] {
  return listAt(app, 'status', 'history')
    .map((sync): Deploy => {
      const several = listAt(sync, 'revisions').filter((each) => typeof each === 'string');
      const revisions = several.length > 0 ? several : [stringAt(sync, 'revision') ?? 'an unknown revision'];
      const [commit, another] = new Set(revisions.filter(isCommit));
      return {
        id: String(numberAt(sync, 'id') ?? 0),
        time: stringAt(sync, 'deployedAt') ?? '',
        started: stringAt(sync, 'deployStartedAt'),
        summary: `${nameOf(refOf(app))} synced to ${shortRevision(revisions.join(', '))}.`,
        commit: another ? undefined : commit,
        user: stringAt(sync, 'initiatedBy', 'username'),
      };
    })
    .toReversed();
}
