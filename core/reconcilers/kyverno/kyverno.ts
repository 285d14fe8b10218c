import type { Forecast } from '#core/api/edit.ts';
import { pointerWithin } from '#core/json/pointer.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { labelOf, nameOf } from '#core/object/identity.ts';
import { reverted, type Situation, stays, unknown, unreadParent } from '#core/reconcilers/forecaster.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { MANAGER, MANAGERS } from './names.ts';

const CLUSTER_POLICY = { apiVersion: 'kyverno.io/v1', kind: 'ClusterPolicy' };
const POLICY = { apiVersion: 'kyverno.io/v1', kind: 'Policy' };

const markOf = (object: JsonObject, key: string): string | undefined =>
  labelOf(object, `generate.kyverno.io/${key}`);

function policyOf(object: JsonObject): ParentRef | undefined {
  const name = markOf(object, 'policy-name');
  if (!name) return undefined;
  const namespace = markOf(object, 'policy-namespace');
  return namespace ? { ...POLICY, namespace, name } : { ...CLUSTER_POLICY, name };
}

/** `forecast` holds if the rule that generated the object has `synchronize`. */
function ifSynchronized({ live, parent }: Situation, forecast: Forecast): Forecast {
  if (!parent.object) return unreadParent(parent);
  const by = nameOf(parent.ref);
  const rule = listAt(parent.object, 'spec', 'rules').find(
    (each) => stringAt(each, 'name') === markOf(live, 'rule-name'),
  );
  if (!rule) return unknown(`${by} generated this object, by a rule that Kadastre does not find in it.`, by);
  return dig(rule, 'generate', 'synchronize') === true
    ? forecast
    : stays(`${by} generated this object, and does not synchronize it.`);
}

function change(situation: Situation, pointer: string): Forecast {
  const { parent } = situation;
  const by = nameOf(parent.ref);
  return ifSynchronized(
    situation,
    pointerWithin(pointer, '/metadata')
      ? unknown(`${by} synchronizes this object, and may overwrite its metadata.`, by)
      : reverted(parent, 'now', 'synchronizes this object, and undoes the change within seconds'),
  );
}

const policy: ReconcilerType = {
  role: 'deployer',
  kinds: [CLUSTER_POLICY, POLICY],
  find: policyOf,
  manager: MANAGER,
  writesAs: ({ manager }) => MANAGERS.includes(manager),
  forecaster: {
    changes:
      (situation) =>
      ({ pointer }) =>
        change(situation, pointer),
    deletion: (situation) =>
      ifSynchronized(situation, reverted(situation.parent, 'now', 'creates it again within seconds')),
  },
};

/** What Kyverno's generate rules make. A policy has no switch. */
export const kyverno: Tool = {
  reconcilers: [policy],
};
