import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import type { ControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { until } from '#sandbox/until.ts';
import { mapName } from './measure.ts';

/** Lets etcd be spoken to in JSON. */
export const GATEWAY = '--enable-grpc-gateway=true';
/** etcd allows 128 operations in a transaction. */
const BATCH = 125;

/**
 * Adds ConfigMaps from the number `has` up to `count`, as copies of the first, put straight into etcd. Real writes
 * would take minutes. A copy has the stored bytes of the original, but for a name and a uid of the same lengths.
 */
export async function copyConfigMaps(plane: ControlPlane, namespace: string, count: number, has: number) {
  async function ask(route: string, body: object) {
    const reply = await fetch(`${plane.store}/v3/kv/${route}`, {
      method: 'POST',
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`etcd refused: ${await reply.text()}`);
    return reply.json();
  }
  const keyOf = (index) => btoa(`/registry/configmaps/${namespace}/${mapName(index)}`);
  const stored = atob((await ask('range', { key: keyOf(0) })).kvs[0].value);
  const path = ['api', 'v1', 'namespaces', namespace, 'configmaps', mapName(0)];
  const { name, uid } = (await plane.client.request({ path })).body.metadata;
  const put = (index) => {
    const copy = stored.replace(name, mapName(index)).replace(uid, randomUUID());
    return { requestPut: { key: keyOf(index), value: Buffer.from(copy, 'latin1').toString('base64') } };
  };
  const indexes = [...Array(count).keys()].slice(has);
  const putBatch = (batch) =>
    ask('txn', { success: indexes.slice(batch * BATCH, (batch + 1) * BATCH).map(put) });
  // The API server then lists them once, instead of hearing of each.
  await plane.restartApiServer(() =>
    pMap(Array(Math.ceil(indexes.length / BATCH)).keys(), putBatch, { concurrency: 4 }),
  );
  // Until its cache is filled, it refuses watches and lists such as this one.
  const query = { resourceVersion: '0', fieldSelector: `metadata.name=${name}` };
  await until('the watch cache', () => plane.client.request({ path: path.slice(0, -1), query }));
}
