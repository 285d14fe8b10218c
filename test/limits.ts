import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { text as textOf } from 'node:stream/consumers';
import { OBJECT_LIMITS } from '#core/yaml/limits.ts';

/** The built program, serving with a heap of 512 MB. */
export async function startCapped(program: string, kubeconfig: string) {
  const args = ['--max-old-space-size=512', program, '--kubeconfig', kubeconfig, '--port=0', '--no-open'];
  const child = spawn(process.execPath, args, {
    env: { ...process.env, KADASTRE_TOKEN: '', KADASTRE_CONFIG: devNull },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [url, token] = String(await once(child.stdout, 'data'))
    .trim()
    .split('#token=');
  // On a busy machine, the server may close an idle connection just as it is used again.
  const headers = { authorization: `Bearer ${token}`, connection: 'close' };
  const session = async () => (await fetch(`${url}api/v1/contexts`, { headers })).json();
  const context = encodeURIComponent((await session()).current);

  /** With a `body`, which is JSON text, it posts. The reply is the last line, which for a stream is its end. */
  async function send(path: string, query = {}, body?: string) {
    const target = `${url}api/v1/contexts/${context}${path}?${new URLSearchParams(query).toString()}`;
    const response = await fetch(target, { headers, ...(body && { method: 'POST', body }) });
    const lines = (await textOf(response.body)).trim().split('\n');
    return { status: response.status, reply: JSON.parse(lines.at(-1)) };
  }
  return { send, session, stop: () => void child.kill() };
}

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: large}\n';
const lines = (count: number, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Texts that cost far more to read than their size suggests. Each is past a limit, for an object and for a bundle. */
export const OVERSIZED: Record<string, () => string> = {
  '2.5 MB of [1,1,…]': () => `${HEAD}a: [${'1,'.repeat(1_250_000)}]`,
  '5 MB of [{},{},…]': () => `${HEAD}a: [${'{},'.repeat(1_700_000)}]`,
  '10 MB of keys': () => `${HEAD}data:\n${lines(500_000, (index) => `  key-${index}: value`)}`,
  '5 MB of blank lines': () => `${HEAD}a: |+\n${'\n'.repeat(5_000_000)}`,
  '5 MB of escapes': () => `${HEAD}a: '${"''".repeat(2_500_000)}'`,
  'aliases that double': () =>
    `${HEAD}k0: &k0 1\n${lines(60, (index) => `k${index + 1}: &k${index + 1} [*k${index}, *k${index}]`)}`,
  'merges inside merges': () =>
    `${HEAD}a: ${'{<<: '.repeat(200)}{${lines(20_000, (index) => `k${index}: 1,`)}}${'}'.repeat(200)}`,
};

/** Just within the limit on nodes, so they are read, compared and sent to the cluster. */
export const BARELY_ALLOWED: Record<string, () => string> = {
  'a long list': () => `a: [${'1,'.repeat(OBJECT_LIMITS.nodes - 100)}]\n`,
  'many keys': () => `binaryData:\n${lines(OBJECT_LIMITS.nodes / 2 - 100, (index) => `  k${index}: ''`)}\n`,
};

/** Each route that takes YAML, with a body that holds the text. */
export const TAKING_YAML: Record<string, (text: string) => object> = {
  '/object/edit': (draft) => ({ uid: 'any', base: HEAD, draft, dryRun: true }),
  '/object/create': (yaml) => ({ yaml }),
  '/bundle/apply': (text) => ({ files: [{ name: 'a.yaml', text }], dryRun: true }),
};

export const OVERSIZED_JSON = () => `{"change":{"merge":{"a":[${'{},'.repeat(5_000_000)}1]}}}`;

/** 1 MiB, which is all that a ConfigMap may hold. */
export const largestConfigMap = () =>
  `${HEAD}data:\n${lines(20_000, (index) => `  k${index}: ${'v'.repeat(44)}`)}\n`;
