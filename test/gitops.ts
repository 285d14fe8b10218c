import assert from 'node:assert/strict';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { repositoryObject } from '#sandbox/gitops/repository.ts';
import { until } from '#sandbox/until.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject, getObject, patchObject } from '#server/cluster/objects.ts';
import { uniqueName } from './cluster-tools.ts';

/** A Kustomization "apps" of the sandbox's GitOps stand-in. It runs only when asked, or once an hour. */
export async function deployFromGit(
  client: ClusterClient,
  namespace: string,
  manifests: JsonObject[],
  spec = {},
) {
  const ref = {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    namespace,
    name: 'apps',
  };
  const files = { 'apps.yaml': manifests.map((manifest) => stringifyJson(manifest)).join('\n---\n') };
  await applyObject(client, repositoryObject(namespace, 'git', files), { manager: 'test' });
  await applyObject(
    client,
    {
      apiVersion: ref.apiVersion,
      kind: ref.kind,
      metadata: { namespace, name: ref.name, annotations: { team: 'shop' } },
      spec: {
        interval: '1h0m0s',
        path: './apps',
        sourceRef: { kind: 'GitRepository', name: 'git' },
        ...spec,
      },
    },
    { manager: 'test' },
  );

  /** Asks for a pass as the flux command does, and waits for its end. */
  async function reconcile() {
    const value = uniqueName('request');
    const path = '/metadata/annotations/reconcile.fluxcd.io~1requestedAt';
    await patchObject(client, ref, [{ op: 'add', path, value }], { manager: 'flux' });
    await until('a reconciliation', async () =>
      assert.equal((await getObject(client, ref)).status?.lastHandledReconcileAt, value),
    );
  }

  await reconcile();
  return { ref, reconcile };
}
