import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { inject } from 'vitest';

type Options = { stdin?: string; env?: Record<string, string> };

/** Starts this run's `kadastre`. It sees the test sandbox or no cluster at all, never the user's own. */
export function startCli(args: string[], { stdin = '', env }: Options = {}) {
  const child = spawn(process.execPath, [inject('program'), ...args], {
    env: {
      ...process.env,
      KADASTRE_TOKEN: '',
      KADASTRE_CONFIG: devNull,
      KUBECONFIG: inject('sandbox')?.kubeconfig ?? devNull,
      ...env,
    },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // The command may end without reading.
  child.stdin.on('error', () => {}).end(stdin);
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, output, ended };
}

/** Runs `kadastre` to its end, and gives `{ status, stdout, stderr }`. */
export function runCli(args: string[], options?: Options) {
  return startCli(args, options).ended;
}
