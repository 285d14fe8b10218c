import { devNull } from 'node:os';
import { expect, vi } from 'vitest';
import { startCli } from './cli.ts';
import { access } from './cluster.ts';

/** What a Pod of the test sandbox would be told, with its service account's files in this folder. */
export function podEnvironment(folder: string) {
  const { hostname, port } = new URL(access.server);
  return {
    KUBECONFIG: devNull,
    KUBERNETES_SERVICE_HOST: hostname,
    KUBERNETES_SERVICE_PORT: port,
    KADASTRE_SERVICE_ACCOUNT_DIR: folder,
  };
}

/** A real `kadastre --team` process. Whatever `args` say, it listens on free ports of loopback. */
export async function startReplica(args: string[], env?: Record<string, string>) {
  const cli = startCli([...args, '--host=127.0.0.1', '--port=0', '--metrics-port=0'], { env });
  await vi.waitUntil(() => cli.child.exitCode !== null || (cli.output.stdout && cli.output.stderr), 60_000);
  expect(cli.output.stdout, cli.output.stderr).toMatch(/^http:\S+\/\n$/);
  // It prints its public name, if it has one.
  const url = Object.assign(new URL(cli.output.stdout), { hostname: '127.0.0.1' }).href;
  const log = () =>
    cli.output.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const { context, metricsPort } = log().find(({ msg }) => msg === 'ready');

  const urlOf = (path: string, query = {}) =>
    `${url}api/v1/contexts${path && `/${context}${path}`}?${new URLSearchParams(query).toString()}`;

  /** A path under the context, or "" for the session. It is a POST if there is a body. */
  async function ask(token: string, path = '', { query, body, headers } = {}) {
    const response = await fetch(urlOf(path, query), {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    return { status: response.status, body: await response.json() };
  }

  return {
    ...cli,
    url,
    context,
    log,
    urlOf,
    ask,
    probe: async (path: string) => (await fetch(new URL(path, url))).status,
    metrics: async () => (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text(),
    stop: () => (cli.child.kill('SIGKILL'), cli.ended),
  };
}
