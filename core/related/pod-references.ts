import type { Use } from '#core/api/related.ts';
import { dig, type Json, listAt, member, stringAt } from '#core/json/value.ts';
import { namesAt, type Reference, used, valuesAt } from './reference.ts';

/** A path, and the kind of the object that is named there. */
type Sources = Record<string, 'ConfigMap' | 'Secret'>;

const ENV: Sources = {
  'env[].valueFrom.configMapKeyRef': 'ConfigMap',
  'env[].valueFrom.secretKeyRef': 'Secret',
};
const ENV_FROM: Sources = { 'envFrom[].configMapRef': 'ConfigMap', 'envFrom[].secretRef': 'Secret' };
const FILES: Sources = {
  configMap: 'ConfigMap',
  secret: 'Secret',
  'projected.sources[].configMap': 'ConfigMap',
  'projected.sources[].secret': 'Secret',
};
const DRIVER_SECRETS = [
  'csi.nodePublishSecretRef.name',
  'azureFile.secretName',
  ...['cephfs', 'cinder', 'flexVolume', 'iscsi', 'rbd', 'scaleIO', 'storageos'].map(
    (driver) => `${driver}.secretRef.name`,
  ),
];

interface Mount {
  entry: Json;
  /** Its container ends before the Pod's others start. A sidecar does not. */
  endsEarly: boolean;
}

function fromSources(root: Json, sources: Sources, usesOf: (source: Json) => Use[]): Reference[] {
  return Object.entries(sources).flatMap(([path, kind]) =>
    valuesAt(root, path).flatMap((source) => {
      const name = stringAt(source, 'name') ?? stringAt(source, 'secretName') ?? '';
      const optional = member(source, 'optional') === true;
      return usesOf(source).map((use) =>
        used(kind, name, optional ? { ...use, needs: undefined } : use, optional),
      );
    }),
  );
}

function environmentOf(container: Json): Reference[] {
  return [
    ...fromSources(container, ENV, (source) => {
      const keys = namesAt(source, 'key');
      return [{ via: 'env', keys, needs: keys }];
    }),
    ...fromSources(container, ENV_FROM, () => [{ via: 'envFrom' }]),
  ];
}

/** The keys whose files are at or below a path in the volume. With no `items`, each key is a file of its name. */
function keysUnder(subPath: string, items: Json[]): string[] | undefined {
  const stepsOf = (path = ''): string[] => path.split('/').filter((step) => step && step !== '.');
  const folder = stepsOf(subPath);
  if (items.length === 0) return folder.length > 0 ? folder.slice(0, 1) : undefined;
  return items
    .filter((item) => folder.every((step, index) => stepsOf(stringAt(item, 'path'))[index] === step))
    .flatMap((item) => namesAt(item, 'key'));
}

function usesOfFiles(source: Json, mounts: Mount[], plain: 'volume' | 'projected'): Use[] {
  const items = listAt(source, 'items');
  const needs = items.length > 0 ? namesAt(source, 'items[].key') : undefined;
  if (mounts.length === 0) return [{ via: 'unmounted', keys: [], needs }];
  return mounts.map(({ entry, endsEarly }) => {
    const subPath = stringAt(entry, 'subPath');
    if (subPath) return { via: 'subPath', keys: keysUnder(subPath, items), needs };
    // Which file an expression picks is known only in the Pod.
    const via = stringAt(entry, 'subPathExpr') ? 'subPath' : endsEarly ? 'init-volume' : plain;
    return { via, keys: needs, needs };
  });
}

function volumesOf(spec: Json): Reference[] {
  const mountsIn = (list: string): Mount[] =>
    listAt(spec, list).flatMap((container) =>
      listAt(container, 'volumeMounts').map((entry) => ({
        entry,
        endsEarly: list === 'initContainers' && stringAt(container, 'restartPolicy') !== 'Always',
      })),
    );
  const mounts = ['containers', 'initContainers'].flatMap(mountsIn);
  return listAt(spec, 'volumes').flatMap((volume) => {
    const own = mounts.filter(({ entry }) => stringAt(entry, 'name') === stringAt(volume, 'name'));
    const plain = dig(volume, 'projected') ? 'projected' : 'volume';
    return [
      ...fromSources(volume, FILES, (source) => usesOfFiles(source, own, plain)),
      ...namesAt(volume, 'persistentVolumeClaim.claimName').map((name) =>
        used('PersistentVolumeClaim', name, { via: 'claim' }),
      ),
      ...DRIVER_SECRETS.flatMap((path) => namesAt(volume, path)).map((name) =>
        used('Secret', name, { via: 'volume-driver' }),
      ),
    ];
  });
}

export const pullSecretsOf = (holder: Json): Reference[] =>
  namesAt(holder, 'imagePullSecrets[].name').map((name) => used('Secret', name, { via: 'pull-secret' }));

export function referencesOfPodSpec(spec: Json): Reference[] {
  return [
    ...['containers', 'initContainers'].flatMap((list) => listAt(spec, list)).flatMap(environmentOf),
    ...volumesOf(spec),
    ...pullSecretsOf(spec),
    ...namesAt(spec, 'serviceAccountName').map((name) =>
      used('ServiceAccount', name, { via: 'service-account' }),
    ),
  ];
}
