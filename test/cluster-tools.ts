import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { JsonObject } from '#core/json/value.ts';
import { installCrd } from '#sandbox/crds.ts';
import { until } from '#sandbox/until.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { binary } from './binaries.ts';

const RBAC = 'rbac.authorization.k8s.io';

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

  /** A new user who may do only what these RBAC rules allow: in one namespace, or else everywhere. */
  async function userWith(rules: JsonObject[], namespace?: string) {
    const name = uniqueName('user');
    const home = namespace ?? 'default';
    const kind = namespace ? 'Role' : 'ClusterRole';
    const common = { apiVersion: `${RBAC}/v1`, metadata: namespace ? { name, namespace } : { name } };
    await apply('test', { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: home } });
    const marker = { apiGroups: ['test.kadastre'], resources: [name], verbs: ['get'] };
    await apply('test', { ...common, kind, rules: [...rules, marker] });
    await apply('test', {
      ...common,
      kind: `${kind}Binding`,
      roleRef: { apiGroup: RBAC, kind, name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: home }],
    });

    const issued = await post(
      client,
      ['api', 'v1', 'namespaces', home, 'serviceaccounts', name, 'token'],
      {},
    );
    const path = join(dirname(kubeconfig), `${name}.kubeconfig`);
    const config = JSON.parse(await readFile(kubeconfig, 'utf8'));
    config.users[0].user = { token: issued.token };
    config.contexts[0].context.namespace = namespace;
    await writeFile(path, JSON.stringify(config), { mode: 0o600 });
    const user = openContexts({ kubeconfig: path }).client();

    // The authorizer works from a cache, and has caught up once it allows the marker.
    const review = { resourceAttributes: { group: 'test.kadastre', resource: name, verb: 'get', namespace } };
    await until(`the rights of ${name}`, async () => {
      assert(
        (await post(user, ['apis', 'authorization.k8s.io', 'v1', 'selfsubjectaccessreviews'], review))
          .allowed,
      );
    });
    return {
      client: user,
      kubeconfig: path,
      token: issued.token,
      name: `system:serviceaccount:${home}:${name}`,
    };
  }

  return {
    client,
    userWith,
    kubectl,
    apply,
    newNamespace,
    installCrd: (crd: JsonObject) => installCrd(client, crd, 'test'),
  };
}

async function post(as, path: string[], spec) {
  return (await as.request({ method: 'POST', path, body: { spec } })).body.status;
}
