import assert from 'node:assert/strict';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { FLUX_GROUP, REQUESTED_AT } from '#sandbox/gitops/names.ts';
import { repositoryObject, revisionOf } from '#sandbox/gitops/repository.ts';
import { until } from '#sandbox/until.ts';
import { mergePatch } from '#sandbox/writes.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { uniqueName } from './cluster-tools.ts';

/**
 * Has the sandbox's GitOps stand-in apply these manifests, through a Kustomization "apps" with a "Git" of its own.
 * Unless `spec` says otherwise, it runs again only on a request or a commit.
 */
export async function deployFromGit(
  client: ClusterClient,
  namespace: string,
  manifests: JsonObject[],
  spec = {},
) {
  const sourceRef = { kind: 'GitRepository', name: 'git' };
  const kustomization = {
    apiVersion: `${FLUX_GROUP}/v1`,
    kind: 'Kustomization',
    metadata: { namespace, name: 'apps', annotations: { team: 'shop' } },
    spec: { interval: '1h0m0s', path: './apps', prune: false, sourceRef, ...spec },
  };
  const ref = refOf(kustomization);

  /** Waits for the pass that leaves this in the status, and throws if that pass failed. */
  async function passWith(field: string, value: string) {
    const [ready] = await until('a reconciliation', async () => {
      const { status } = await getObject(client, ref);
      assert.equal(status?.[field], value);
      return status.conditions;
    });
    if (ready.status !== 'True') throw new Error(ready.message);
  }

  /** Changes Git without waiting, as for a suspended Kustomization. Returns the revision. */
  async function push(next: JsonObject[]) {
    const text = next.map((manifest) => stringifyJson(manifest)).join('\n---\n');
    const repository = repositoryObject(namespace, sourceRef.name, { 'apps.yaml': text });
    return revisionOf((await applyObject(client, repository, { manager: 'test' })).body);
  }

  /** Changes Git, and waits until that is applied. */
  async function commit(next: JsonObject[]) {
    await passWith('lastAttemptedRevision', await push(next));
  }

  /** Asks for a pass as the flux command does. After it, an edit has either held or been reverted. */
  async function reconcile() {
    const annotations = { [REQUESTED_AT]: uniqueName('request') };
    await mergePatch(client, kustomization, { metadata: { annotations } }, { manager: 'flux' });
    await passWith('lastHandledReconcileAt', annotations[REQUESTED_AT]);
  }

  await push(manifests);
  await applyObject(client, kustomization, { manager: 'test' });
  await reconcile();
  return { ref, push, commit, reconcile };
}
