import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { Failure } from '#core/api/failure.ts';
import type { Cluster, ExecPlugin } from '#server/cluster/kubeconfig/kubeconfig.ts';
import { certificateAuthority } from '#server/cluster/kubeconfig/named-files.ts';

/** Long enough for a plugin that has the user sign in through a browser. */
const TIMEOUT_MS = 120_000;
const QUOTED_CHARACTERS = 1000;

const issued = z
  .object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
    expirationTimestamp: z.iso.datetime({ offset: true }).nullish(),
  })
  .refine((status) => status.token || (status.clientCertificateData && status.clientKeyData));

const execCredential = z.object({ apiVersion: z.string(), status: issued });

export type Issued = z.infer<typeof issued>;

/** Runs a kubeconfig's credential plugin. What it prints to stdout is secret and never quoted. */
export async function runExecPlugin(plugin: ExecPlugin, cluster: Cluster): Promise<Issued> {
  const { apiVersion, interactiveMode } = plugin;
  const interactive = interactiveMode !== 'Never' && Boolean(process.stdin.isTTY);
  if (interactiveMode === 'Always' && !interactive) {
    throw failed(plugin, 'needs a terminal (interactiveMode: Always), and Kadastre was not started on one.');
  }
  const spec = { interactive, cluster: plugin.provideClusterInfo ? clusterInfo(cluster) : undefined };
  const printed = await run(
    plugin,
    JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
    interactive,
  );
  const credential = parseCredential(printed);
  if (!credential) throw failed(plugin, 'did not print an ExecCredential with a token or a certificate.');
  if (credential.apiVersion !== apiVersion) throw failed(plugin, `did not answer in ${apiVersion}.`);
  return credential.status;
}

async function run(plugin: ExecPlugin, info: string, interactive: boolean): Promise<string> {
  const own = Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value]));
  const env = { ...process.env, ...own, KUBERNETES_EXEC_INFO: info };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let complaint = '';
  try {
    const child = spawn(plugin.command, plugin.args ?? [], {
      env,
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
      signal,
      killSignal: 'SIGKILL',
    });
    // Plugins print their prompts and sign-in instructions here while they wait.
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      process.stderr.write(chunk);
      complaint = (complaint + chunk).slice(-QUOTED_CHARACTERS);
    });
    signal.addEventListener('abort', () => child.stdout.destroy());
    // The end of stderr is not waited for: a browser that the plugin opened may hold it for hours.
    const [printed] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    if (child.exitCode === 0) return printed;
    await Promise.race([once(child.stderr, 'close'), once(AbortSignal.timeout(100), 'abort')]);
    throw failed(plugin, `failed (${child.exitCode ?? child.signalCode}). ${complaint.trim()}`);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (signal.aborted) throw failed(plugin, `did not finish within ${TIMEOUT_MS / 1000} s.`);
    const { code } = error as NodeJS.ErrnoException;
    const hint = plugin.installHint ?? '';
    throw failed(plugin, code === 'ENOENT' ? `is not installed. ${hint}` : `could not be run (${code}).`);
  }
}

function parseCredential(printed: string): z.infer<typeof execCredential> | undefined {
  try {
    return execCredential.parse(JSON.parse(printed));
  } catch {
    return undefined;
  }
}

function clusterInfo(cluster: Cluster): object {
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'certificate-authority-data': certificateAuthority(cluster)?.toString('base64'),
    'proxy-url': cluster['proxy-url'],
    'disable-compression': cluster['disable-compression'],
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
}

function failed(plugin: ExecPlugin, cause: string): Failure {
  return new Failure('credentials', `The credential plugin "${plugin.command}" ${cause}`.trim());
}
