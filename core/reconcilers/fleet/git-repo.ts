import type { JsonObject } from '#core/json/value.ts';
import { groupKindOf, labelOf, refOf } from '#core/object/identity.ts';
import { byOwnerReference } from '#core/reconcilers/owner-reference.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

const GIT_REPO = { apiVersion: 'fleet.cattle.io/v1alpha1', kind: 'GitRepo' };

function gitRepoOf(object: JsonObject): ParentRef | undefined {
  const name = labelOf(object, 'fleet.cattle.io/repo-name');
  if (!name || groupKindOf(object) !== 'fleet.cattle.io/Bundle') return undefined;
  return { ...GIT_REPO, namespace: refOf(object).namespace, name };
}

/** A GitRepo controls its Bundles as an owner does, but they name it only by a label. */
export const gitRepo: ReconcilerType = {
  ...byOwnerReference([]),
  kinds: [GIT_REPO],
  find: gitRepoOf,
  manager: 'fleet',
};
