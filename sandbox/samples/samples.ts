import { entriesOf } from '#core/fields/entries.ts';
import { stringifyJson } from '#core/json/text.ts';
import { withValue } from '#core/json/value.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { refOf } from '#core/object/identity.ts';
import { LAST_APPLIED } from '#core/object/well-known.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, patchObject } from '#server/cluster/resources/objects.ts';
import type { ControlPlane } from '../control-plane/control-plane.ts';
import type { Runtime } from '../controller.ts';
import type { LocalRepository } from '../gitops/git-source.ts';
import { until } from '../until.ts';
import { applyAll, create, mergePatch, objectsOf, timestamp } from '../writes.ts';
import { installCartCache } from './cart-cache.ts';
import { bootstrapGitOps } from './git.ts';
import { CLIENT_SIDE_APPLIED, FORGOTTEN_EDIT, PLATFORM_DEFAULTS, STUCK_ON_A_TAINT } from './outside-git.ts';

const CHECKOUT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace: 'shop', name: 'checkout' },
};
const UNDATED = 'undated-edit';
const EDIT_AGE_MS = 41 * 24 * 3_600_000;

/** A small shop with a past. */
export async function installSamples(
  runtime: Runtime,
  controlPlane: ControlPlane,
  repository?: LocalRepository,
): Promise<void> {
  await bootstrapGitOps(runtime, repository);
  await Promise.all([installCartCache(runtime, controlPlane), writeOutsideGit(runtime.client)]);
}

/** Each write is made as the tool that it is credited to would make it. */
async function writeOutsideGit(client: ClusterClient): Promise<void> {
  // A write to the scale subresource is credited to nobody unless the field already has an owner.
  await mergePatch(client, CHECKOUT, { spec: { replicas: 2 } }, { manager: 'sandbox' });
  // The autoscaler's own write, made here because it may be late, or absent.
  await mergePatch(
    client,
    CHECKOUT,
    { spec: { replicas: 6 } },
    { manager: 'kube-controller-manager', subresource: 'scale' },
  );
  await applyAll(client, PLATFORM_DEFAULTS, 'platform-defaults');
  await applyAll(client, FORGOTTEN_EDIT, UNDATED);
  await until('a quiet moment to date the sample edit', () => backdateEdit(client));
  await applyAll(client, STUCK_ON_A_TAINT, 'payments-pipeline');
  for (const object of objectsOf(CLIENT_SIDE_APPLIED)) {
    await create(
      client,
      withValue(object, ['metadata', 'annotations', LAST_APPLIED], `${stringifyJson(object)}\n`),
      'kubectl-client-side-apply',
    );
    const edit = { op: 'replace', path: '/spec/template/spec/containers/0/env/0/value', value: '25' };
    await patchObject(client, refOf(object), [edit], { manager: 'kubectl-edit' });
  }
}

/** The API server ignores a write that changes only the times of entries, so the entry is renamed in the same write that backdates it. */
async function backdateEdit(client: ClusterClient): Promise<void> {
  const index = entriesOf(await getObject(client, refOf(CHECKOUT))).findIndex(
    (entry) => entry.manager === UNDATED,
  );
  const entry = `/metadata/managedFields/${index}`;
  const operations = [
    { op: 'test', path: `${entry}/manager`, value: UNDATED },
    { op: 'replace', path: `${entry}/manager`, value: EDIT_MANAGER },
    { op: 'replace', path: `${entry}/time`, value: timestamp(new Date(Date.now() - EDIT_AGE_MS)) },
  ];
  await patchObject(client, refOf(CHECKOUT), operations, { manager: EDIT_MANAGER });
}
