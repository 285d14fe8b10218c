import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { missingFrom } from '../binaries/cache.ts';
import { findBinaries } from '../binaries/find.ts';
import type { Log } from '../log.ts';
import { until } from '../until.ts';
import { apiServerFlags, CONTROLLER_FLAGS, etcdFlags, FILES } from './flags.ts';
import { type Access, writeKubeconfig } from './kubeconfig.ts';
import { freePorts, LOOPBACK } from './ports.ts';
import { openWorkspace, type Program, type Workspace } from './workspace.ts';

export interface ControlPlane {
  /** The path of an administrator's kubeconfig. */
  kubeconfig: string;
  access: Access;
  client: ClusterClient;
  /** The URL of etcd. */
  store: string;
  /** The folder of the programs, kubectl among them. */
  binaries: string;
  /** Kills the API server, and once `whileDown` has run, starts it on the same port with the same data. */
  restartApiServer(whileDown?: () => Promise<unknown>): Promise<void>;
  stop(): Promise<void>;
}

export interface ControlPlaneOptions {
  /** Without them it is etcd and the API server alone, where nothing changes unasked. */
  controllers?: boolean;
  /** More flags for the API server. */
  flags?: string[];
  /** More flags for etcd. */
  storeFlags?: string[];
}

export async function startControlPlane(log: Log, options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const binaries = await findBinaries(log);
  const workspace = openWorkspace();
  try {
    return await startIn(workspace, binaries, options, log);
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

async function startIn(
  workspace: Workspace,
  binaries: string,
  { controllers = true, flags: extraFlags = [], storeFlags = [] }: ControlPlaneOptions,
  log: Log,
): Promise<ControlPlane> {
  const { folder } = workspace;
  const optional = Object.keys(CONTROLLER_FLAGS);
  const missing = controllers ? missingFrom(binaries, optional) : optional;
  const ports = await freePorts();
  const token = await writeCredentials(folder);
  const broken = new AbortController();
  let started = false;

  const run = (name: string, flags: string[]): Program =>
    workspace.run(join(binaries, name), flags, (failure) => {
      if (started) log(`The sandbox's ${failure}`);
      broken.abort(new Failure('unavailable', `The sandbox could not start: ${failure}`));
    });
  const runApiServer = (): Program =>
    run('kube-apiserver', [
      ...apiServerFlags(ports, !missing.includes('kube-controller-manager')),
      ...extraFlags,
    ]);

  log(`Starting Kubernetes from ${binaries}`);
  run('etcd', [...etcdFlags(ports), ...storeFlags]);
  let apiServer = runApiServer();

  const certificateAuthority = await until('a certificate', () => readCertificate(folder), broken.signal);
  const access = { server: `https://${LOOPBACK}:${ports.apiServer}`, certificateAuthority, token };
  const kubeconfig = join(folder, FILES.kubeconfig);
  await writeKubeconfig(kubeconfig, access);
  const client = openContexts({ kubeconfig }).client();
  const ready = (): Promise<void> => until('the API server', () => checkReady(client), broken.signal);
  await ready();

  for (const [name, flags] of Object.entries(CONTROLLER_FLAGS)) {
    if (!missing.includes(name)) run(name, flags);
  }
  if (controllers && missing.length > 0) {
    log(
      `These binaries lack ${missing.join(' and ')}. Editing and pausing work, but workloads get no running Pods. ` +
        'See docs/sandbox.md for a full set.',
    );
  }
  started = true;

  async function restartApiServer(whileDown?: () => Promise<unknown>): Promise<void> {
    await apiServer.kill();
    await whileDown?.();
    apiServer = runApiServer();
    await ready();
  }

  const store = `http://${LOOPBACK}:${ports.etcd}`;
  return { kubeconfig, access, client, store, binaries, restartApiServer, stop: () => workspace.close() };
}

/** Returns the administrator's token. */
async function writeCredentials(folder: string): Promise<string> {
  const token = randomBytes(32).toString('hex');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await writeFile(join(folder, FILES.tokens), `${token},sandbox-admin,sandbox-admin,system:masters\n`);
  await writeFile(join(folder, FILES.signingKey), privateKey.export({ type: 'sec1', format: 'pem' }));
  return token;
}

/** The API server makes its own. The key is written second, so the certificate is whole once that exists. */
async function readCertificate(folder: string): Promise<string> {
  await stat(join(folder, FILES.certificateKey));
  return readFile(join(folder, FILES.certificate), 'utf8');
}

async function checkReady(client: ClusterClient): Promise<void> {
  (await client.stream({ path: ['readyz'] })).resume();
  await client.request({ path: ['api', 'v1', 'namespaces', 'default'] });
}
