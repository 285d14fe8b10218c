import { uniqueName } from './cluster-tools.ts';

/** Paused, so that it makes no Pods. */
export function deployment(namespace, containers = [{ name: 'api', image: 'shop/api:1' }], spec = {}) {
  const name = uniqueName('app');
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace },
    spec: {
      paused: true,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers } },
      ...spec,
    },
  };
}

export function configMap(namespace, data, metadata = {}) {
  const named = { name: uniqueName('settings'), namespace, ...metadata };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: named, ...(data ? { data } : {}) };
}

export function secret(namespace, fields) {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name: uniqueName('secret'), namespace }, ...fields };
}

const text = { type: 'string' };
const strings = { type: 'object', additionalProperties: text };

const WIDGET_SPEC = {
  type: 'object',
  properties: {
    size: { type: 'integer', format: 'int64' },
    colour: { type: 'string', default: 'grey' },
    note: text,
    settings: strings,
    selector: { ...strings, 'x-kubernetes-map-type': 'atomic' },
    steps: { type: 'array', items: text },
    tags: { type: 'array', items: text, 'x-kubernetes-list-type': 'set' },
    parts: {
      type: 'array',
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['name', 'side'],
      items: {
        type: 'object',
        required: ['name', 'model'],
        properties: { name: text, side: { type: 'string', default: 'left' }, model: text, settings: strings },
      },
    },
    free: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  },
};

/** A custom kind with a field of each shape that server-side apply knows. */
export function widgetCrd(group, versions = ['v1']) {
  const status = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: 'object', properties: { spec: WIDGET_SPEC, status } } },
      })),
    },
  };
}

export function widget(apiVersion, namespace, spec) {
  return { apiVersion, kind: 'Widget', metadata: { name: uniqueName('widget'), namespace }, spec };
}
