import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { refOf, uidOf } from '#core/object/identity.ts';
import { until } from '#sandbox/until.ts';
import { track } from '#server/operations/health/tracker.ts';
import { apply, client, installCrd, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { deployment } from '#test/objects.ts';
import { readRelated } from './related.ts';

let namespace: string;
const make = (apiVersion, kind, name, rest = {}, metadata = {}) =>
  apply('test', { apiVersion, kind, metadata: { namespace, name, ...metadata }, ...rest });
const ownedBy = (owner) => {
  const { namespace: _, ...ref } = refOf(owner);
  return { ownerReferences: [{ ...ref, uid: uidOf(owner), controller: true }] };
};

function installKind(group, name, kind, annotations = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return installCrd({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema }],
    },
  });
}

/** A line for each object, with the way to it. Generated names are cut off. */
async function linesOf(apiVersion, kind, name, as = client) {
  const { related } = await readRelated(as, { apiVersion, kind, namespace, name });
  const wayTo = ({ ref, relation, through }) =>
    `${through === undefined ? '' : `${wayTo(related[through])} > `}${relation} ${ref.kind} ${ref.name.replace(/^web-.*/, 'web-*')}`;
  return related
    .map((entry) =>
      [wayTo(entry), entry.state !== 'found' && entry.state, entry.warning].filter(Boolean).join(': '),
    )
    .toSorted();
}

beforeAll(async () => {
  namespace = await newNamespace();
  const labels = { app: 'web' };
  const container = {
    name: 'web',
    image: 'web:1',
    env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'lost' } } }],
    envFrom: [{ secretRef: { name: 'gone' } }, { secretRef: { name: 'extra', optional: true } }],
  };
  const backend = (name) => ({
    path: '/',
    pathType: 'Prefix',
    backend: { service: { name, port: { number: 80 } } },
  });
  await Promise.all([
    make('v1', 'ConfigMap', 'settings', { data: { a: '1' } }),
    make('v1', 'Secret', 'cert'),
    make('apps/v1', 'Deployment', 'web', {
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    }),
    make('v1', 'Service', 'web', { spec: { clusterIP: 'None', ports: [{ port: 80 }], selector: labels } }),
    make('v1', 'Service', 'typo', {
      spec: { clusterIP: 'None', ports: [{ port: 80 }], selector: { app: 'wbe' } },
    }),
    make('networking.k8s.io/v1', 'Ingress', 'edge', {
      spec: {
        tls: [{ secretName: 'cert' }],
        rules: [{ http: { paths: ['web', 'typo', 'none'].map(backend) } }],
      },
    }),
    make('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
      spec: { maxReplicas: 1, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
    }),
  ]);
  await until('a Pod', async () => expect(await kubectl(['get', 'pods', '-n', namespace])).toContain('web-'));
});

test('a Deployment has its traffic, its Pods and what it needs, and only a needed object is missing', async () => {
  expect(await linesOf('apps/v1', 'Deployment', 'web')).toEqual([
    'autoscaler HorizontalPodAutoscaler web',
    'child ReplicaSet web-*',
    'child ReplicaSet web-* > child Pod web-*',
    'service Service web',
    'service Service web > route Ingress edge',
    'used ConfigMap settings: Missing key lost',
    'used Secret extra: absent',
    'used Secret gone: missing',
  ]);
});

test('an Ingress leads to the Pods, or to where the way ends', async () => {
  expect(await linesOf('networking.k8s.io/v1', 'Ingress', 'edge')).toEqual([
    'backend Service none: missing',
    'backend Service typo: Selects no Pods',
    'backend Service web',
    'backend Service web > selected Deployment web',
    'backend Service web > selected Deployment web > selected Pod web-*',
    'used Secret cert',
  ]);
});

test('a port that the Service lacks is marked from both ends', async () => {
  await make('v1', 'Service', 'api', { spec: { clusterIP: 'None', ports: [{ name: 'http', port: 80 }] } });
  const paths = [{ number: 80 }, { number: 8080 }, { name: 'http' }, { name: 'grpc' }].map((port) => ({
    pathType: 'ImplementationSpecific',
    backend: { service: { name: 'api', port } },
  }));
  await make('networking.k8s.io/v1', 'Ingress', 'api', { spec: { rules: [{ http: { paths } }] } });
  expect([
    ...(await linesOf('networking.k8s.io/v1', 'Ingress', 'api')),
    ...(await linesOf('v1', 'Service', 'api')),
  ]).toEqual([
    'backend Service api: Missing ports 8080 and grpc',
    'route Ingress api: Missing ports 8080 and grpc',
  ]);
});

test("a workload has its Pods' problem, where problems are followed", async () => {
  const own = await newNamespace();
  const containers = [{ name: 'api', image: 'shop/api:missing' }];
  const ref = refOf(await apply('test', deployment(own, containers, { paused: false })));
  onTestFinished(track(client, { namespace: own }, () => {}));
  await expect
    .poll(async () => (await readRelated(client, ref)).subject.health)
    .toMatchObject({ state: 'failing', message: expect.stringContaining('shop/api:missing') });
});

test('a user is named once, as its workload, even where only its Pods hold the reference', async () => {
  expect(await linesOf('v1', 'ConfigMap', 'settings')).toEqual(['user Deployment web: Missing key lost']);
  expect(await linesOf('v1', 'ServiceAccount', 'default')).toEqual(['user Deployment web']);
  expect(await linesOf('v1', 'Secret', 'cert')).toEqual(['user Ingress edge']);
});

test('what may not be read is said, and is not missing', async () => {
  const user = await userWith([{ apiGroups: ['apps'], resources: ['*'], verbs: ['get', 'list'] }], namespace);
  expect(await linesOf('apps/v1', 'Deployment', 'web', user.client)).toEqual([
    'child ReplicaSet web-*',
    'used ConfigMap settings: unread',
    'used Secret extra: unread',
    'used Secret gone: unread',
  ]);
  const view = await readRelated(user.client, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    namespace,
    name: 'web',
  });
  expect(view.unread.filter(({ forbidden }) => forbidden).map(({ what }) => what)).toEqual(
    expect.arrayContaining(['Pod', 'Service', 'HorizontalPodAutoscaler', `Secret ${namespace}/gone`]),
  );
  expect(view.searched).toEqual(['ReplicaSet']);
});

test("an operator's objects are found from either end, with no value of a Secret, and a circle ends", async () => {
  const group = `${uniqueName('related')}.example.com`;
  await installKind(group, 'v2', 'Store');
  const apiVersion = `${group}/v2`;
  const second = await make(apiVersion, 'Store', 'b', {}, ownedBy(await make(apiVersion, 'Store', 'a')));
  await make(apiVersion, 'Store', 'a', {}, ownedBy(second));
  await make('v1', 'Secret', 'login', { stringData: { password: 'swordfish' } }, ownedBy(second));

  expect(await linesOf('v1', 'Secret', 'login')).toEqual([
    'owner Store b',
    'owner Store b > owner Store a',
    'owner Store b > owner Store a > owner Store b',
  ]);
  expect(await linesOf(apiVersion, 'Store', 'b')).toEqual(
    expect.arrayContaining(['child Secret login', 'child Store a']),
  );
  expect(JSON.stringify(await readRelated(client, refOf(second)))).not.toMatch(/swordfish|c3dvcmRmaXNo/);
});

test('a route in another namespace is found, or else it is said that only this one was searched', async () => {
  // A stand-in for the Gateway API's CRD, with no schema, and not at the version that the table names.
  const group = 'gateway.networking.k8s.io';
  await installKind(group, 'v1alpha2', 'TCPRoute', {
    'api-approved.kubernetes.io': 'unapproved, a stand-in',
  });
  await make('v1', 'Service', 'db', { spec: { clusterIP: 'None' } });
  const route = (name, home, backend) =>
    make(
      `${group}/v1alpha2`,
      'TCPRoute',
      name,
      { spec: { rules: [{ backendRefs: [backend] }] } },
      { namespace: home },
    );
  const other = await newNamespace();
  await route('near', namespace, { name: 'db' });
  await route('far', other, { name: 'db', namespace });
  await route('namesake', other, { name: 'db' });
  expect(await linesOf('v1', 'Service', 'db')).toEqual(['route TCPRoute far', 'route TCPRoute near']);

  const user = await userWith([{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }], namespace);
  const view = await readRelated(user.client, { apiVersion: 'v1', kind: 'Service', namespace, name: 'db' });
  expect(view.related.map(({ ref }) => ref.name)).toEqual(['near']);
  expect(view.unread).toContainEqual(
    expect.objectContaining({ what: 'TCPRoute in other namespaces', forbidden: true }),
  );
});
