import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { createInterface } from 'node:readline';

/** Starts this run's build. It never reads the user's own config file. */
export function startKadastre(flags: string[], env = {}) {
  const args = [process.env.KADASTRE_E2E_PROGRAM!, '--no-open', '--port', '0', ...flags];
  const server = spawn(process.execPath, args, { env: { ...process.env, ...env, KADASTRE_CONFIG: devNull } });
  const ended = once(server, 'close');
  server.stderr.pipe(process.stderr);
  return {
    pid: server.pid,
    /** The pattern's first group, in the first line that has it. */
    printed: (stream: 'stdout' | 'stderr', pattern: RegExp) =>
      new Promise<string>((resolve, reject) => {
        createInterface({ input: server[stream] }).on('line', (line) => {
          const found = pattern.exec(line)?.[1];
          if (found) resolve(found);
        });
        void ended.then(() => reject(new Error('Kadastre ended before it was ready.')));
      }),
    stop: async () => {
      server.kill();
      await ended;
    },
  };
}
