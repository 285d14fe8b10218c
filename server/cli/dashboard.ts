import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import open from 'open';
import { Failure } from '#core/api/failure.ts';
import type { ConnectRequest } from '#core/api/repositories.ts';
import { forgeOf } from '#sandbox/gitops/forge.ts';
import { type Sandbox, startSandbox } from '#sandbox/sandbox.ts';
import { type Contexts, openContexts } from '../cluster/contexts.ts';
import { followKubeconfig } from '../cluster/follow-kubeconfig.ts';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { recordsFolder } from '../folders.ts';
import { startServer } from '../http/server.ts';
import { admitOwner } from '../http/visitor.ts';
import { createLog } from '../log.ts';
import { isLoopback } from '../loopback.ts';
import { startExpiry } from '#server/operations/pause/expiry-timer.ts';
import { identifyCluster } from '#server/cluster/resources/cluster-identity.ts';
import { removeRecord } from '#server/record/disk.ts';
import { startRecording } from '#server/operations/timeline/recorder-contexts.ts';
import { print, report } from './output.ts';
import type { ClusterOptions } from './target.ts';

/** The build puts the page beside the bundle that holds this file. */
export const WEB_ROOT = fileURLToPath(new URL('web', import.meta.url));

/** How long a stop waits for the record to be saved. */
const LAST_WRITE_MS = 3000;

export interface ServeOptions {
  sandbox?: boolean;
  port?: number;
  host: string;
  publicName?: string[];
  open: boolean;
  readOnly?: boolean;
  record?: string[];
  basePath: string;
  logLevel?: string;
  team?: boolean;
  metricsPort?: number;
  shutdownDelay?: number;
}

/** Serves until the process is told to stop. */
export async function serveDashboard(options: ServeOptions, cluster: ClusterOptions): Promise<void> {
  // On a large machine V8 would let the heap grow to four times its live size before it collects.
  setFlagsFromString('--heap-growing-percent=25');
  const { host, port, basePath, readOnly, publicName: publicNames } = options;
  const token = chooseToken();
  const settings = loadConfig(cluster.config);
  const records = recordsFolder(process.env);
  const sandbox = await sandboxIfWanted(options.sandbox, cluster);
  let throwaway: string | undefined;
  try {
    const kubeconfig = sandbox?.kubeconfig ?? cluster.kubeconfig;
    const contexts = openContexts({
      ...cluster,
      kubeconfig,
      settings: withConnected(settings, sandbox?.repository),
      readOnly,
      records,
      sandbox: sandbox !== undefined,
    });
    // A mistyped --context must fail, rather than open some other cluster.
    if (cluster.context !== undefined || contexts.list().length === 0) contexts.client();
    if (!sandbox) warnOfUnknownContexts(contexts);

    // Asked now, as Ctrl-C may reach the sandbox's API server before it reaches us.
    throwaway = sandbox && (await identifyCluster(contexts.client()));
    followKubeconfig(contexts, report);

    const log = createLog(options.logLevel);
    const expiry = startExpiry(contexts, log);
    const recording = await startRecording(expiry.contexts, options.record);
    const server = await startServer({
      admit: admitOwner(token, recording.contexts),
      basePath,
      host,
      port,
      publicNames,
      log,
      webRoot: WEB_ROOT,
      forge: sandbox?.repository && !readOnly ? forgeOf(sandbox.repository) : undefined,
    });
    const stopped = stopSignal();
    const link = `${server.url}#token=${encodeURIComponent(token)}`;
    if (!isLoopback(host)) report(exposureWarning(host));
    report(`Kadastre is ready${readOnly ? ', read-only' : ''}. Ctrl-C stops it.`);
    print(link);
    if (options.open && process.stdout.isTTY) open(link).catch(() => report('Open that link in a browser.'));

    await stopped;
    expiry.stop();
    await server.close();
    await Promise.race([Promise.all([recording.stop(), contexts.flush()]), sleep(LAST_WRITE_MS)]);
  } finally {
    await sandbox?.stop();
    if (throwaway) removeRecord(records, throwaway);
  }
  // A watch that is backing off, or a plugin that waits for a sign-in, must not delay the end.
  process.exit(0);
}

/** A misspelt name leaves a cluster unguarded. It is no error, as one config file may serve several kubeconfigs. */
function warnOfUnknownContexts(contexts: Contexts): void {
  const known = new Set(contexts.list().map(({ name }) => name));
  const unknown = Object.keys(contexts.settings.contexts ?? {}).filter((name) => !known.has(name));
  if (unknown.length > 0)
    report(`Warning: the config file names contexts that the kubeconfig lacks: ${unknown.join(', ')}.`);
}

export function chooseToken(): string {
  const token = process.env.KADASTRE_TOKEN || randomBytes(32).toString('base64url');
  if (/^[!-~]+$/.test(token)) return token;
  throw new Failure('invalid', 'KADASTRE_TOKEN must be printable ASCII without spaces, to fit in a header.');
}

/** The sandbox runs when it is asked for, or when no cluster is configured or named. */
export async function sandboxIfWanted(
  asked: boolean | undefined,
  cluster: ClusterOptions,
): Promise<Sandbox | undefined> {
  if (!asked) {
    if (cluster.kubeconfig !== undefined || cluster.context !== undefined) return undefined;
    if (openContexts().list().length > 0) return undefined;
    report('No kubeconfig was found, so Kadastre is starting its sandbox: a throwaway local cluster.');
  }
  const sandbox = await startSandbox({ samples: true, log: report });
  report(`The sandbox is running. To use kubectl on it:\n  export KUBECONFIG=${sandbox.kubeconfig}`);
  if (sandbox.repository)
    report(`To change what it deploys, push to its repository:\n  git clone ${sandbox.repository.url}`);
  return sandbox;
}

/** For this run alone: nothing is stored or mirrored, so nothing outlives the sandbox. */
export function withConnected(settings: Config, repository: ConnectRequest | undefined): Config {
  return repository
    ? { ...settings, repositories: [{ ...repository, sandbox: true }, ...(settings.repositories ?? [])] }
    : settings;
}

/** The listeners stay, because under npm one Ctrl-C arrives twice. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
}

function exposureWarning(host: string): string {
  return (
    `Warning: on ${host}, other machines can reach Kadastre, and the traffic is not encrypted. ` +
    'Anyone who sees the token can act on every cluster in your kubeconfig as you. ' +
    'Browsers must use this address, or a name given with --public-name.'
  );
}
