import assert from 'node:assert/strict';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { runGitSource } from '#sandbox/gitops/git-source.ts';
import { FLUX_GROUP, REQUESTED_AT, SOURCE_GROUP } from '#sandbox/gitops/names.ts';
import { repositoryObject, revisionOf } from '#sandbox/gitops/repository.ts';
import { reconcileFrom } from '#sandbox/gitops/stand-in.ts';
import { until } from '#sandbox/until.ts';
import { mergePatch } from '#sandbox/writes.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { uniqueName } from './cluster-tools.ts';
import { type Changes, makeRepository } from './git.ts';

const SOURCE_REF = { kind: 'GitRepository', name: 'git' };

/** A Kustomization "apps", and the ways to wait for the stand-in's passes over it. */
function kustomizationIn(client: ClusterClient, namespace: string, spec) {
  const kustomization = {
    apiVersion: `${FLUX_GROUP}/v1`,
    kind: 'Kustomization',
    metadata: { namespace, name: 'apps', annotations: { team: 'shop' } },
    spec: { interval: '1h0m0s', path: './apps', prune: false, sourceRef: SOURCE_REF, ...spec },
  };
  const ref = refOf(kustomization);
  return {
    ref,
    /** Waits for the pass over this revision, and throws if it failed. */
    applied: (revision: string) => passWith(client, ref, 'lastAttemptedRevision', revision),
    /** After it, an edit has either held or been reverted. */
    reconcile: () => requestPass(client, kustomization),
    create: async () => {
      await applyObject(client, kustomization, { manager: 'test' });
      await requestPass(client, kustomization);
    },
  };
}

/** Waits for the pass that leaves this in the status, and throws if that pass failed. */
async function passWith(client: ClusterClient, ref, field: string, value: string) {
  const [ready] = await until('a reconciliation', async () => {
    const { status } = await getObject(client, ref);
    assert.equal(status?.[field], value);
    return status.conditions;
  });
  if (ready.status !== 'True') throw new Error(ready.message);
}

/** Asks for a pass as the flux command does, and waits for it. */
async function requestPass(client: ClusterClient, object: JsonObject) {
  const annotations = { [REQUESTED_AT]: uniqueName('request') };
  await mergePatch(client, object, { metadata: { annotations } }, { manager: 'flux' });
  await passWith(client, refOf(object), 'lastHandledReconcileAt', annotations[REQUESTED_AT]);
}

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
  const { ref, applied, reconcile, create } = kustomizationIn(client, namespace, spec);

  /** Changes Git without waiting, as for a suspended Kustomization. Returns the revision. */
  async function push(next: JsonObject[]) {
    const text = next.map((manifest) => stringifyJson(manifest)).join('\n---\n');
    const repository = repositoryObject(namespace, SOURCE_REF.name, { 'apps.yaml': text });
    return revisionOf((await applyObject(client, repository, { manager: 'test' })).body);
  }

  /** Changes Git, and waits until that is applied. */
  const commit = async (next: JsonObject[]) => applied(await push(next));

  await push(manifests);
  await create();
  return { ref, push, commit, reconcile };
}

/**
 * The same from a real repository that holds these files, built with the real Kustomize. The path is `./apps` unless
 * `spec` has another. Its stand-in runs in this process, until `stop` or the process's end. See `makeRepository` for
 * how to connect `repository`.
 */
export async function deployFromRepository(
  client: ClusterClient,
  namespace: string,
  files: Changes,
  spec = {},
  { url }: { url?: string } = {},
) {
  // It puts the pinned Kustomize on PATH.
  await import('./source.ts');
  const repository = makeRepository(files, { url });
  const { ref, applied, reconcile, create } = kustomizationIn(client, namespace, spec);
  const source = {
    apiVersion: `${SOURCE_GROUP}/v1`,
    kind: SOURCE_REF.kind,
    metadata: { namespace, name: SOURCE_REF.name },
    spec: { interval: '1h0m0s', url: repository.url, ref: { branch: 'main' } },
  };
  const stopping = new AbortController();
  const runtime = { client, signal: stopping.signal, log: console.error };
  reconcileFrom(runtime, runGitSource(runtime, { url: repository.url, clone: repository.folder }, namespace));

  /** Commits, and waits only for the GitRepository, as for a suspended Kustomization. Gives the commit's ID. */
  async function push(changes: Changes, message?: string) {
    const id = repository.commit(changes, message);
    await requestPass(client, source);
    return id;
  }

  /** Commits, and waits until that is applied. Gives the commit's ID. */
  async function commit(changes: Changes, message?: string) {
    const id = await push(changes, message);
    await applied(`main@sha1:${id}`);
    return id;
  }

  /** For a repository that was given a remote: has the GitRepository take what is there now. */
  async function fetch() {
    repository.git('fetch');
    await requestPass(client, source);
  }

  await applyObject(client, source, { manager: 'test' });
  await create();
  return {
    ref,
    sourceRef: refOf(source),
    repository,
    push,
    commit,
    fetch,
    reconcile,
    stop: () => stopping.abort(),
  };
}
