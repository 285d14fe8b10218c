import type { JsonObject } from '#core/json/value.ts';
import { FLUX_GROUP, SOURCE_GROUP, STAND_IN_LABEL, STAND_IN_NOTE } from './names.ts';

const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const TEXT = { type: 'string' };
const FLAG = { type: 'boolean' };
const DURATION = { type: 'string', pattern: '^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$' };
const AGE = { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' };

const column = (name: string, jsonPath: string): JsonObject => ({ name, type: 'string', jsonPath });

const READINESS = [
  column('Ready', '.status.conditions[?(@.type=="Ready")].status'),
  column('Status', '.status.conditions[?(@.type=="Ready")].message'),
];

function definition(
  group: string,
  names: JsonObject & { plural: string },
  spec: JsonObject,
  columns: JsonObject[],
): JsonObject {
  const openAPIV3Schema = {
    type: 'object',
    description: `${STAND_IN_NOTE}.`,
    properties: { spec: { ...ANYTHING, ...spec }, status: ANYTHING },
  };
  const version = {
    name: 'v1',
    served: true,
    storage: true,
    schema: { openAPIV3Schema },
    subresources: { status: {} },
    additionalPrinterColumns: [AGE, ...columns],
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${names.plural}.${group}`, labels: { [STAND_IN_LABEL]: 'true' } },
    spec: { group, names, scope: 'Namespaced', versions: [version] },
  };
}

/** Small definitions under Flux's names, with only the fields that the stand-in acts on. */
export const DEFINITIONS = [
  definition(
    FLUX_GROUP,
    { kind: 'Kustomization', plural: 'kustomizations', shortNames: ['ks'] },
    {
      properties: {
        interval: DURATION,
        path: TEXT,
        prune: FLAG,
        suspend: FLAG,
        sourceRef: {
          type: 'object',
          properties: { apiVersion: TEXT, kind: TEXT, name: TEXT, namespace: TEXT },
        },
        ignore: { type: 'array', items: ANYTHING },
      },
    },
    READINESS,
  ),
  definition(
    SOURCE_GROUP,
    { kind: 'GitRepository', plural: 'gitrepositories', shortNames: ['gitrepo'] },
    { properties: { interval: DURATION, url: TEXT, ref: ANYTHING, suspend: FLAG } },
    [column('URL', '.spec.url'), ...READINESS],
  ),
];
