import type { Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { annotationOf, nameOf, refOf } from '#core/object/identity.ts';
import { hasWritten } from '#core/reconcilers/claims.ts';
import { helmRelease } from '#core/reconcilers/flux/helm-release.ts';
import {
  atUpgrade,
  blocks,
  judgeBySource,
  type Planned,
  recreation,
  type Situation,
  stays,
} from '#core/reconcilers/forecaster.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { RELEASE, releaseApplication } from './application.ts';
import { releaseDeploys } from './deploys.ts';
import { helmHook } from './hooks.ts';
import { releaseRecipe } from './recipe.ts';
import { readRelease } from './storage.ts';
import { MANAGER } from './names.ts';

function releaseOf(object: JsonObject): ParentRef | undefined {
  const name = annotationOf(object, 'meta.helm.sh/release-name');
  const namespace = annotationOf(object, 'meta.helm.sh/release-namespace');
  // Flux installs through Helm, which leaves its own marks too.
  if (!name || helmRelease.find?.(object)) return undefined;
  return { ...RELEASE, namespace, name };
}

/**
 * Helm 4 applies without force, so any other owner's value is a conflict. A deleted field has no owner.
 * Helm 3, and Helm 4 on a release that Helm 3 made, send a patch, and for a custom resource never look at the live one.
 */
function byHelm({ live, parent }: Situation, { op }: Planned): Forecast {
  const by = nameOf(parent.ref);
  const setAgain = atUpgrade(parent, 'sets this field again');
  if (hasWritten(live, MANAGER, 'Update') && !hasWritten(live, MANAGER, 'Apply')) {
    return isBuiltIn(live) && live.kind !== 'CustomResourceDefinition'
      ? setAgain
      : stays(`${by} leaves this field alone, until its chart or its values change it.`);
  }
  return op === 'remove' || op === 'reorder'
    ? setAgain
    : blocks(
        by,
        `The next upgrade of ${by} fails with a conflict, unless it is forced or the chart has this value.`,
      );
}

export const release: ReconcilerType = {
  role: 'deployer',
  kinds: [RELEASE],
  objectless: true,
  application: releaseApplication,
  find: releaseOf,
  async recipe(reconciler, lookup) {
    const { name, namespace = 'default' } = refOf(reconciler);
    return releaseRecipe(await readRelease(name, namespace, lookup), lookup);
  },
  readDeploys: (reconciler, lookup) => releaseDeploys(refOf(reconciler), lookup),
  manager: MANAGER,
  runName: 'upgrade',
  forecaster: {
    changes: (situation, source) => judgeBySource(situation, source, (change) => byHelm(situation, change)),
    deletion: (situation) => recreation(situation, atUpgrade(situation.parent, 'creates it again')),
  },
};

export const helm: Tool = {
  marks: ['meta.helm.sh/release-name', 'meta.helm.sh/release-namespace'],
  reconcilers: [release],
  hookOf: helmHook,
  keepMark: { key: 'helm.sh/resource-policy', value: 'keep' },
};
