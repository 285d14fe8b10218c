import { BASE_FILES, namespaceManifest, type ShopFile } from './shop.ts';

export interface SampleCommit {
  daysAgo: number;
  message: string;
  /** The whole text of each file that it changes. */
  files: Record<string, string>;
}

export const PRODUCTION_OVERLAY = 'apps/prod';

const HEADER = 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n';

const README = `# The sandbox's repository

Kadastre made this repository for its sandbox, and deletes it when the sandbox ends.

- \`apps/base\` holds the shop's manifests.
- \`apps/prod\` is what runs in the namespace \`shop\`. Push to \`main\`, and it is applied within seconds.
- \`apps/staging\` is built from the same base, and is not deployed.
- \`flux-system\` holds the GitOps setup, which applies itself.
`;

function base(...names: ShopFile[]): Record<string, string> {
  return {
    ...Object.fromEntries(names.map((name) => [`apps/base/${name}`, BASE_FILES[name]])),
    'apps/base/kustomization.yaml': `${HEADER}resources:\n${names.map((name) => `  - ${name}\n`).join('')}`,
  };
}

const overlay = (
  namespace: string,
  checkout: string,
  storefront: string,
): string => `${HEADER}namespace: ${namespace}
resources:
  - namespace.yaml
  - ../base
images:
  - name: shop/checkout
    newTag: ${checkout}
  - name: shop/storefront
    newTag: ${storefront}
`;

const jobImage = (
  tag: string,
): string => `  # The job runs from checkout's image, and is released apart from it.
  - name: shop/expire-carts
    newName: shop/checkout
    newTag: ${tag}
`;

const SIZING = `replicas:
  - name: storefront
    count: 2
patches:
  - path: checkout.yaml
  - path: search.yaml
`;

const checkoutSize = (memory: string): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  template:
    spec:
      containers:
        - name: api
          resources:
            requests:
              cpu: 250m
              memory: ${memory}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: checkout
spec:
  minReplicas: 6
  maxReplicas: 20
`;

const searchSize = (memory: string): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  template:
    spec:
      containers:
        - name: engine
          resources:
            limits:
              memory: ${memory}
`;

const STAGING = 'apps/staging/kustomization.yaml';
const PRODUCTION = `${PRODUCTION_OVERLAY}/kustomization.yaml`;
const SIZE_PATCH = `${PRODUCTION_OVERLAY}/checkout.yaml`;
const SEARCH_PATCH = `${PRODUCTION_OVERLAY}/search.yaml`;
const SERVICES = ['payment-gateway.yaml', 'checkout.yaml', 'storefront.yaml', 'search.yaml'] as const;

/** The sample repository's commits, oldest first. */
export const sampleHistory = (gitOpsSetup: string): SampleCommit[] => [
  {
    daysAgo: 120,
    message: 'Deploy the shop from Git',
    files: {
      'README.md': README,
      'flux-system/sync.yaml': gitOpsSetup,
      ...base(...SERVICES),
      'apps/staging/namespace.yaml': namespaceManifest('shop-staging'),
      [STAGING]: overlay('shop-staging', '2.3.2', '5.11.0'),
      [`${PRODUCTION_OVERLAY}/namespace.yaml`]: namespaceManifest('shop'),
      [PRODUCTION]: overlay('shop', '2.3.2', '5.11.0'),
    },
  },
  {
    daysAgo: 85,
    message: 'Size production for real traffic',
    files: {
      [PRODUCTION]: overlay('shop', '2.3.2', '5.11.0') + SIZING,
      [SIZE_PATCH]: checkoutSize('128Mi'),
      [SEARCH_PATCH]: searchSize('512Mi'),
    },
  },
  {
    daysAgo: 52,
    message: 'Expire abandoned carts after two days',
    files: {
      ...base(...SERVICES, 'expire-carts.yaml'),
      [STAGING]: overlay('shop-staging', '2.3.2', '5.11.0') + jobImage('2.3.2'),
      [PRODUCTION]: overlay('shop', '2.3.2', '5.11.0') + jobImage('2.3.2') + SIZING,
    },
  },
  { daysAgo: 23, message: 'Give checkout more memory', files: { [SIZE_PATCH]: checkoutSize('256Mi') } },
  {
    daysAgo: 9,
    message: 'Release storefront 5.12.1, and try checkout 2.4.0 in staging',
    files: {
      [STAGING]: overlay('shop-staging', '2.4.0', '5.12.1') + jobImage('2.4.0'),
      [PRODUCTION]: overlay('shop', '2.3.2', '5.12.1') + jobImage('2.3.2') + SIZING,
    },
  },
  {
    daysAgo: 2,
    message: 'Release checkout 2.4.0',
    files: { [PRODUCTION]: overlay('shop', '2.4.0', '5.12.1') + jobImage('2.4.0') + SIZING },
  },
  { daysAgo: 1, message: 'Halve the memory of search', files: { [SEARCH_PATCH]: searchSize('256Mi') } },
];
