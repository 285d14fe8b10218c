import type { JsonObject } from '#core/json/value.ts';
import { labelOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { atNextRun, judgeBySource, recreation, stays } from '#core/reconcilers/forecaster.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { MANAGER } from './names.ts';

const ADDON_MANAGER = { apiVersion: 'addonmanager.kubernetes.io/v1', kind: 'Add-on manager' };

const modeOf = (object: JsonObject): string => labelOf(object, 'addonmanager.kubernetes.io/mode') ?? '';

function managerOf(object: JsonObject): ParentRef | undefined {
  const isGenerated = object.kind === 'Endpoints' || controllerOf(object) !== undefined;
  return ['Reconcile', 'EnsureExists'].includes(modeOf(object)) && !isGenerated
    ? { ...ADDON_MANAGER, name: MANAGER }
    : undefined;
}

const addons: ReconcilerType = {
  // It runs `kubectl apply`. As a deployer, it would have all that it writes listed as manual changes.
  role: 'controller',
  kinds: [ADDON_MANAGER],
  objectless: true,
  find: managerOf,
  writesAs: ({ manager }) => manager === MANAGER || manager === 'kubectl-client-side-apply',
  clientSide: true,
  sourceName: "the add-on's file",
  forecaster: {
    changes: (situation, source) =>
      judgeBySource(situation, source, () =>
        modeOf(situation.live) === 'Reconcile'
          ? atNextRun(situation.parent, 'sets this field again')
          : stays("The cluster's add-on manager only makes sure that this object exists."),
      ),
    deletion: (situation) => recreation(situation, atNextRun(situation.parent, 'creates it again')),
  },
};

/** The add-on manager of GKE, AKS and others. It runs on the control plane, and has no switch. */
export const addonManager: Tool = {
  reconcilers: [addons],
};
