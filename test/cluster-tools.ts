import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { JsonObject } from '#core/json/value.ts';
import { installCrd } from '#sandbox/crds.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { applyObject } from '#server/cluster/objects.ts';
import { binary } from './binaries.ts';

export function uniqueName(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString('hex')}`;
}

/** What tests do to the sandbox with this kubeconfig. Free of any test runner, so browser tests share it. */
export function clusterTools(kubeconfig: string) {
  const client = openContexts({ kubeconfig }).client();

  async function kubectl(args: string[], stdin = ''): Promise<string> {
    const own = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(dirname(kubeconfig), 'kubectl-cache')}`];
    const running = promisify(execFile)(binary('kubectl'), [...own, ...args], { maxBuffer: Infinity });
    // kubectl may end without reading, and its own error then says why.
    running.child.stdin!.on('error', () => {}).end(stdin);
    return (await running).stdout;
  }

  async function apply(manager: string, object: JsonObject, { force = false } = {}): Promise<JsonObject> {
    return (await applyObject(client, object, { manager, force })).body;
  }

  async function newNamespace(): Promise<string> {
    const name = uniqueName('test');
    await apply('test', { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    // Pods are refused until this exists, and its controller may take a moment.
    await apply('test', {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { namespace: name, name: 'default' },
    });
    return name;
  }

  return {
    client,
    kubectl,
    apply,
    newNamespace,
    installCrd: (crd: JsonObject) => installCrd(client, crd, 'test'),
  };
}
