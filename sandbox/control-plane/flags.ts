import { LOOPBACK, type Ports } from './ports.ts';

/** Relative to the sandbox's folder, in which every program runs. */
export const FILES = {
  kubeconfig: 'kubeconfig',
  tokens: 'tokens.csv',
  signingKey: 'service-accounts.key',
  certificate: 'certs/apiserver.crt',
  certificateKey: 'certs/apiserver.key',
};

/** The default of 20 requests a second makes rollouts and the deletion of namespaces crawl. */
const CLIENT_FLAGS = [
  `--kubeconfig=${FILES.kubeconfig}`,
  '--kube-api-qps=500',
  '--kube-api-burst=1000',
  '--leader-elect=false',
  '--secure-port=0',
];

export function etcdFlags(ports: Ports): string[] {
  const clients = `http://${LOOPBACK}:${ports.etcd}`;
  const peers = `http://${LOOPBACK}:${ports.etcdPeer}`;
  return [
    '--data-dir=etcd',
    `--listen-client-urls=${clients}`,
    `--advertise-client-urls=${clients}`,
    `--listen-peer-urls=${peers}`,
    `--initial-advertise-peer-urls=${peers}`,
    `--initial-cluster=default=${peers}`,
    '--enable-grpc-gateway=false',
    '--unsafe-no-fsync',
  ];
}

export function apiServerFlags(ports: Ports, hasControllers: boolean): string[] {
  return [
    `--etcd-servers=http://${LOOPBACK}:${ports.etcd}`,
    `--bind-address=${LOOPBACK}`,
    `--advertise-address=${LOOPBACK}`,
    `--secure-port=${ports.apiServer}`,
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.96.0.0/16',
    '--cert-dir=certs',
    `--token-auth-file=${FILES.tokens}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${FILES.signingKey}`,
    `--service-account-signing-key-file=${FILES.signingKey}`,
    '--allow-privileged',
    // conda-forge's etcd cannot report a watch's progress, which streamed lists wait for.
    '--feature-gates=WatchList=false',
    // No controller would make the default ServiceAccount that this plugin demands of every Pod.
    ...(hasControllers ? [] : ['--disable-admission-plugins=ServiceAccount']),
  ];
}

/** The programs that a control plane can do without. */
export const CONTROLLER_FLAGS: Record<string, string[]> = {
  'kube-controller-manager': [
    ...CLIENT_FLAGS,
    // It would evict the Pods of simulated Nodes, which send no heartbeats.
    '--controllers=*,-nodelifecycle',
    `--service-account-private-key-file=${FILES.signingKey}`,
    `--root-ca-file=${FILES.certificate}`,
    '--flex-volume-plugin-dir=volume-plugins',
  ],
  'kube-scheduler': CLIENT_FLAGS,
};
