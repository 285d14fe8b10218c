import { dirname, join } from 'node:path';
import { expect, inject } from 'vitest';
import type { JsonObject } from '#core/json/value.ts';
import { writeKubeconfig } from '#sandbox/control-plane/kubeconfig.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { clusterTools, uniqueName } from './cluster-tools.ts';

const RBAC = 'rbac.authorization.k8s.io';

export const { kubeconfig, access } = inject('sandbox');
export const { client, kubectl, apply, newNamespace, installCrd } = clusterTools(kubeconfig);

/** A folder of other projects' manifests. Tests that need it skip without it. */
export const corpus = process.env.KADASTRE_CORPUS || undefined;

/** A new user who may do only what these RBAC rules allow: in one namespace, or else everywhere. */
export async function userWith(rules: JsonObject[], namespace?: string) {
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

  const issued = await post(client, ['api', 'v1', 'namespaces', home, 'serviceaccounts', name, 'token'], {});
  const path = join(dirname(kubeconfig), `${name}.kubeconfig`);
  await writeKubeconfig(path, { ...access, token: issued.token, namespace });
  const user = openContexts({ kubeconfig: path }).client();

  // The authorizer works from a cache, and has caught up once it allows the marker.
  const review = { resourceAttributes: { group: 'test.kadastre', resource: name, verb: 'get', namespace } };
  await expect
    .poll(() => post(user, ['apis', 'authorization.k8s.io', 'v1', 'selfsubjectaccessreviews'], review))
    .toMatchObject({ allowed: true });
  return {
    client: user,
    kubeconfig: path,
    token: issued.token,
    name: `system:serviceaccount:${home}:${name}`,
  };
}

async function post(as, path: string[], spec) {
  return (await as.request({ method: 'POST', path, body: { spec } })).body.status;
}
