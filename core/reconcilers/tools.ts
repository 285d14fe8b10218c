import type { KindRef } from '#core/api/common.ts';
import { groupOf } from '#core/object/identity.ts';
import { addonManager } from './addon-manager/addon-manager.ts';
import { argoCd } from './argocd/argocd.ts';
import { autoscalers } from './autoscalers/autoscalers.ts';
import { clusterApi } from './cluster-api/cluster-api.ts';
import { fleet } from './fleet/fleet.ts';
import { flux } from './flux/flux.ts';
import { helm } from './helm/helm.ts';
import { k3s } from './k3s/k3s.ts';
import { kapp } from './kapp/kapp.ts';
import { kubernetes } from './kubernetes/kubernetes.ts';
import { kyverno } from './kyverno/kyverno.ts';
import { operators } from './operators/operators.ts';
import { byOwnerReference } from './owner-reference.ts';
import { strimzi } from './strimzi/strimzi.ts';
import type { Switch } from './switch.ts';
import type { ReconcilerType, Tool } from './tool.ts';

/** An object's reconcilers and its switches are listed in this order. */
export const TOOLS: readonly Tool[] = [
  flux,
  argoCd,
  helm,
  k3s,
  addonManager,
  kyverno,
  autoscalers,
  kubernetes,
  clusterApi,
  operators,
  strimzi,
  fleet,
  kapp,
];

export const RECONCILER_TYPES: readonly ReconcilerType[] = [
  byOwnerReference(TOOLS.flatMap(({ controllers = [] }) => controllers)),
  ...TOOLS.flatMap(({ reconcilers = [] }) => reconcilers),
];

/** The built-in switches. A user's config file can add more. */
export const SWITCHES: readonly Switch[] = TOOLS.flatMap(({ switches = [] }) => switches);

/** Whether a controller may overwrite all labels of this kind, so that no search can rely on ours. */
export const mayLoseLabels = ({ kind }: KindRef): boolean =>
  TOOLS.some(({ controllers = [] }) =>
    controllers.some((each) => each.overwritesUnless && each.child === kind),
  );

/** The type of reconciler that objects of this kind are, if they are one. */
export function reconcilerTypeOf({ apiVersion, kind }: KindRef): ReconcilerType | undefined {
  return RECONCILER_TYPES.find(({ kinds }) =>
    kinds.some((each) => each.kind === kind && groupOf(each.apiVersion) === groupOf(apiVersion)),
  );
}
