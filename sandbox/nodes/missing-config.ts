import { isFailure } from '#core/api/failure.ts';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { containersOf, type MissingConfig, nameOf } from './faults.ts';

interface Need {
  kind: 'ConfigMap' | 'Secret';
  /** The reference as the Pod has it. */
  source: Json | undefined;
}

/** Admission adds this volume to every Pod, and a control plane without controllers lacks its ConfigMap. */
const SERVICE_ACCOUNT_VOLUME = /^kube-api-access-/;

const NO_SUCH_ITEM = {
  ConfigMap: 'configmap references non-existent config key',
  Secret: 'references non-existent secret key',
};

/** The ConfigMaps, Secrets and keys that a Pod cannot start without, and that are not there. */
export async function findMissingConfig(client: ClusterClient, pod: JsonObject): Promise<MissingConfig> {
  const { namespace } = refOf(pod);

  async function complaintOf({ kind, source }: Need): Promise<string | undefined> {
    const name = stringAt(source, 'name') ?? stringAt(source, 'secretName');
    if (!name || dig(source, 'optional') === true) return undefined;
    try {
      const found = await getObject(client, { apiVersion: 'v1', kind, namespace, name });
      const lacks = (key: string): boolean =>
        (dig(found, 'data', key) ?? dig(found, 'binaryData', key)) === undefined;
      const key = stringAt(source, 'key');
      if (key && lacks(key)) return `couldn't find key ${key} in ${kind} ${namespace}/${name}`;
      const item = listAt(source, 'items')
        .map((entry) => stringAt(entry, 'key') ?? '')
        .find(lacks);
      return item && `${NO_SUCH_ITEM[kind]}: ${item}`;
    } catch (error) {
      if (!isFailure(error, 'not-found')) throw error;
      return `${kind.toLowerCase()} "${name}" not found`;
    }
  }

  async function complaintsBy(users: Json[], needsOf: (user: Json) => Need[]): Promise<Map<string, string>> {
    const complaints = new Map<string, string>();
    for (const user of users) {
      const first = (await Promise.all(needsOf(user).map(complaintOf))).find(Boolean);
      if (first) complaints.set(nameOf(user), first);
    }
    return complaints;
  }

  return {
    volumes: await complaintsBy(mountedVolumes(pod), volumeNeeds),
    containers: await complaintsBy(containersOf(pod), envNeeds),
  };
}

/** A kubelet sets up no volume that no container mounts. */
function mountedVolumes(pod: JsonObject): Json[] {
  const mounted = containersOf(pod).flatMap((container) => listAt(container, 'volumeMounts').map(nameOf));
  return listAt(pod, 'spec', 'volumes').filter(
    (volume) => mounted.includes(nameOf(volume)) && !SERVICE_ACCOUNT_VOLUME.test(nameOf(volume)),
  );
}

const needsIn = (holder: Json | undefined, suffix: string): Need[] => [
  { kind: 'ConfigMap', source: dig(holder, `configMap${suffix}`) },
  { kind: 'Secret', source: dig(holder, `secret${suffix}`) },
];

function volumeNeeds(volume: Json): Need[] {
  return [volume, ...listAt(volume, 'projected', 'sources')].flatMap((source) => needsIn(source, ''));
}

function envNeeds(container: Json): Need[] {
  return [
    ...listAt(container, 'envFrom').flatMap((source) => needsIn(source, 'Ref')),
    ...listAt(container, 'env').flatMap((variable) => needsIn(dig(variable, 'valueFrom'), 'KeyRef')),
  ];
}
