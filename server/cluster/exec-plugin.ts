import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import { Failure } from '#core/api/failure.ts';
import type { Cluster, ExecPlugin } from './kubeconfig.ts';

/** Long enough for a plugin that has the user sign in through a browser. */
const TIMEOUT_MS = 120_000;

const issued = z
  .object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
    expirationTimestamp: z.string().nullish(),
  })
  .refine((status) => status.token || (status.clientCertificateData && status.clientKeyData));

export type Issued = z.infer<typeof issued>;

/** Runs a kubeconfig's credential plugin. What it prints to stdout is secret and never quoted. */
export async function runExecPlugin(plugin: ExecPlugin, cluster: Cluster, ca?: Buffer): Promise<Issued> {
  const env = {
    ...process.env,
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({
      apiVersion: plugin.apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false, cluster: plugin.provideClusterInfo ? clusterInfo(cluster, ca) : undefined },
    }),
  };
  const options = { env, timeout: TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
  const running = promisify(execFile)(plugin.command, plugin.args ?? [], options);
  running.child.stdin?.end();
  // Plugins print their sign-in instructions here while they wait.
  running.child.stderr?.pipe(process.stderr, { end: false });

  const { stdout } = await running.catch((error: PluginError) => {
    throw failed(plugin, causeOf(error, plugin));
  });
  try {
    return z.object({ status: issued }).parse(JSON.parse(stdout)).status;
  } catch {
    throw failed(plugin, 'did not print an ExecCredential with a token or a certificate.');
  }
}

function clusterInfo(cluster: Cluster, ca?: Buffer): object {
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'certificate-authority-data': ca?.toString('base64'),
    'proxy-url': cluster['proxy-url'],
    'disable-compression': cluster['disable-compression'],
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
}

interface PluginError {
  code?: string | number;
  killed?: boolean;
  stderr?: string;
}

function causeOf({ code, killed, stderr = '' }: PluginError, plugin: ExecPlugin): string {
  if (code === 'ENOENT') return `is not installed. ${plugin.installHint ?? ''}`;
  if (killed) return `did not finish within ${TIMEOUT_MS / 1000} s.`;
  return `failed (${code}). ${stderr.trim().slice(-1000)}`;
}

function failed(plugin: ExecPlugin, cause: string): Failure {
  return new Failure('credentials', `The credential plugin "${plugin.command}" ${cause}`.trim());
}
