import type { Standing } from '#core/api/applications.ts';
import { dig, isObject, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import type { ApplicationType, Trigger } from '#core/reconcilers/application-type.ts';
import { repositoryName } from '#core/source/url.ts';

const REFRESH = 'argocd.argoproj.io/refresh';

/** Its objects can all be healthy, and still not be what the source has. */
function syncStateOf({ status }: JsonObject): Partial<Standing> {
  const sync = stringAt(status, 'sync', 'status');
  if (stringAt(status, 'operationState', 'phase') === 'Running')
    return { state: 'progressing', message: 'Argo CD is syncing it.' };
  if (sync === 'OutOfSync')
    return { state: 'warning', label: 'Out of sync', message: 'It is out of sync with its source.' };
  return sync === 'Synced'
    ? {}
    : { state: 'progressing', message: 'Argo CD has not compared it with its source.' };
}

/** `status.sync` has the revision that it was compared with, which is the deployed one only while it is in sync. */
function revisionOf({ status }: JsonObject): string | undefined {
  const deployed =
    stringAt(status, 'sync', 'status') === 'Synced' ? dig(status, 'sync') : listAt(status, 'history').at(-1);
  const several = listAt(deployed, 'revisions').filter((each) => typeof each === 'string');
  return several.join(', ') || stringAt(deployed, 'revision');
}

function sourceOf({ spec }: JsonObject): string {
  const several = listAt(spec, 'sources');
  return (several.length > 0 ? several : [dig(spec, 'source')])
    .filter(isObject)
    .map((source) =>
      [
        repositoryName(stringAt(source, 'repoURL') ?? ''),
        stringAt(source, 'chart') ?? stringAt(source, 'path'),
      ]
        .filter(Boolean)
        .join(' · '),
    )
    .join(', ');
}

/** A refresh only compares. What follows is up to the sync policy. Argo CD removes the annotation when it is done. */
const refresh: Trigger = {
  annotation: REFRESH,
  // Someone's request for a hard refresh is not weakened.
  value: (app) => (annotationOf(app, REFRESH) === 'hard' ? 'hard' : 'normal'),
  isPending: (app) => annotationOf(app, REFRESH) !== undefined,
  despite: ['argocd-auto-sync'],
  outlook(app) {
    const automated = dig(app, 'spec', 'syncPolicy', 'automated');
    const compares = 'Argo CD fetches its source and compares it with the cluster.';
    if (!isObject(automated) || automated.enabled === false)
      return { applies: 'never', effect: `${compares} Automated sync is off, so it applies nothing.` };
    return automated.selfHeal === true
      ? {
          applies: 'always',
          effect: `${compares} It then syncs what differs, unless a sync window or a failed sync holds it back.`,
        }
      : { applies: 'if-changed', effect: `${compares} It syncs if there is a new revision.` };
  },
};

export const argoCdApplication: ApplicationType = {
  standing: (app) => ({ ...syncStateOf(app), revision: revisionOf(app), source: sourceOf(app) }),
  destination: (app) => stringAt(app, 'spec', 'destination', 'namespace'),
  trigger: refresh,
};
