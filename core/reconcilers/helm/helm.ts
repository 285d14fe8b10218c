import type { Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { annotationOf, nameOf, refOf } from '#core/object/identity.ts';
import { helmRelease } from '#core/reconcilers/flux/helm-release.ts';
import { atUpgrade, blocks, judgeBySource, type Planned, recreation } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent, type ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { helmHook } from './hooks.ts';
import { releaseRecipe } from './recipe.ts';
import { readRelease } from './storage.ts';

const RELEASE = { apiVersion: 'helm.sh/v3', kind: 'Helm release' };

function releaseOf(object: JsonObject): ParentRef | undefined {
  const name = annotationOf(object, 'meta.helm.sh/release-name');
  const namespace = annotationOf(object, 'meta.helm.sh/release-namespace');
  // Flux installs through Helm, which leaves its own marks too.
  if (!name || helmRelease.find?.(object)) return undefined;
  return { ...RELEASE, namespace, name };
}

/** Helm 4 applies without force. A deleted field has no owner to conflict with. */
function byHelm(parent: Parent, { op, takenFrom }: Planned): Forecast {
  const by = nameOf(parent.ref);
  return op !== 'remove' && takenFrom.some((owner) => isWrittenBy(parent, owner))
    ? blocks(
        by,
        `The next upgrade of ${by} fails with a conflict, unless it is forced or the chart has this value.`,
      )
    : atUpgrade(parent, 'sets this field again');
}

export const release: ReconcilerType = {
  role: 'deployer',
  kinds: [RELEASE],
  objectless: true,
  find: releaseOf,
  async recipe(reconciler, lookup) {
    const { name, namespace = 'default' } = refOf(reconciler);
    return releaseRecipe(await readRelease(name, namespace, lookup), lookup);
  },
  manager: 'helm',
  runName: 'upgrade',
  forecaster: {
    changes: (situation, source) =>
      judgeBySource(situation, source, (change) => byHelm(situation.parent, change)),
    deletion: (situation) => recreation(situation, atUpgrade(situation.parent, 'creates it again')),
  },
};

export const helm: Tool = {
  reconcilers: [release],
  hookOf: helmHook,
  managers: [
    {
      manager: 'helm',
      name: 'Helm',
      about: 'Helm set this when it installed or upgraded a release.',
      reconciles: true,
    },
  ],
  keepMark: { key: 'helm.sh/resource-policy', value: 'keep' },
};
