import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import { holding } from '#core/readiness/conditions.ts';
import type { ApplicationType, Trigger } from '#core/reconcilers/application-type.ts';
import { readReleaseContents, RELEASE } from '#core/reconcilers/helm/application.ts';
import { sourceNamed } from './artifact.ts';
import { WAKE_ANNOTATION } from './common.ts';
import { storageOf } from './helm-release-recipe.ts';

function describeSource(reconciler: JsonObject, ...keys: string[]): string | undefined {
  const [kind, name] = ['kind', 'name'].map((key) => stringAt(reconciler, 'spec', ...keys, key));
  return name && `${kind} ${name}`;
}

const destination = (reconciler: JsonObject): string | undefined =>
  stringAt(reconciler, 'spec', 'targetNamespace');

/** Flux copies the annotation into the status when a run ends. It does so while suspended too, with no run. */
const request: Omit<Trigger, 'outlook'> = {
  annotation: WAKE_ANNOTATION,
  value: (_, now) => now,
  isPending(reconciler) {
    const asked = annotationOf(reconciler, WAKE_ANNOTATION);
    return !!asked && asked !== stringAt(reconciler, 'status', 'lastHandledReconcileAt');
  },
};

export const kustomizationApplication: ApplicationType = {
  standing: (reconciler) => ({
    revision: stringAt(reconciler, 'status', 'lastAppliedRevision'),
    source: [describeSource(reconciler, 'sourceRef'), stringAt(reconciler, 'spec', 'path')]
      .filter(Boolean)
      .join(' · '),
  }),
  destination,
  fetcher: (reconciler) => sourceNamed(dig(reconciler, 'spec', 'sourceRef'), reconciler),
  trigger: {
    ...request,
    outlook: () => ({
      applies: 'always',
      effect: 'Flux applies the revision that its source last fetched.',
    }),
  },
};

export const detectsDrift = (release: JsonObject | undefined): boolean =>
  stringAt(release, 'spec', 'driftDetection', 'mode') === 'enabled';

const UPGRADES = 'Flux upgrades the release if its chart or its values have changed.';

export const helmReleaseApplication: ApplicationType = {
  standing(reconciler) {
    const chart = stringAt(reconciler, 'spec', 'chart', 'spec', 'chart');
    const deployed = listAt(reconciler, 'status', 'history').find(
      (each) => stringAt(each, 'status') === 'deployed',
    );
    return {
      revision: stringAt(deployed, 'chartVersion'),
      source: chart
        ? `${describeSource(reconciler, 'chart', 'spec', 'sourceRef')} · ${chart}`
        : describeSource(reconciler, 'chartRef'),
    };
  },
  destination,
  makes: (reconciler) => ({ ...RELEASE, ...storageOf(reconciler) }),
  readContents: async (reconciler, lookup) => ({
    members: (await readReleaseContents(storageOf(reconciler), lookup)).members,
  }),
  trigger: {
    ...request,
    outlook(reconciler) {
      if (holding(reconciler, 'Stalled'))
        return { applies: 'if-changed', effect: `${UPGRADES} It has given up on the ones that it has.` };
      return detectsDrift(reconciler)
        ? { applies: 'always', effect: `${UPGRADES} It also corrects drift.` }
        : { applies: 'if-changed', effect: `${UPGRADES} It does not correct drift.` };
    },
  },
};
