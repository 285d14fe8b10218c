import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

/** Hears of a program that ends by itself. The report has the last of its output. */
type OnEnd = (report: string, status: number | null) => void;

export interface Program {
  kill(): Promise<void>;
}

/** A temporary folder and the programs that run in it. None outlives this process, however that ends. */
export interface Workspace {
  folder: string;
  run(path: string, args: string[], onEnd: OnEnd): Program;
  close(): Promise<void>;
}

const OUTPUT_KEPT = 2000;

/**
 * No handler runs on SIGKILL or when Node itself crashes, so the cleaning is left to a second process.
 * It reads "+pid" and "-pid" lines, and acts when its input closes, which the kernel sees to.
 */
const JANITOR = `
  const pids = new Set();
  require('node:readline').createInterface({ input: process.stdin })
    .on('line', (line) => pids[line[0] === '+' ? 'add' : 'delete'](Number(line.slice(1))))
    .on('close', () => {
      for (const pid of pids) try { process.kill(pid, 'SIGKILL'); } catch {}
      require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 5 });
    });
`;

export function openWorkspace(parent = tmpdir()): Workspace {
  const folder = mkdtempSync(join(parent, 'kadastre-sandbox-'));
  // Detached, as the programs are: Ctrl-C reaches only us, so that we decide the order of the ending.
  const janitor = spawn(process.execPath, ['--input-type=commonjs', '--eval', JANITOR, folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  const cleaned = once(janitor, 'exit');
  const programs: Program[] = [];

  function run(path: string, args: string[], onEnd: OnEnd): Program {
    const child = spawn(path, args, { cwd: folder, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
    let output = '';
    if (child.pid) janitor.stdin.write(`+${child.pid}\n`);
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)));
    child.on('error', (error) => (output = error.message));
    const ended = new Promise<void>((resolve) => {
      child.on('close', (status, signal) => {
        if (child.pid) janitor.stdin.write(`-${child.pid}\n`);
        if (!child.killed) {
          onEnd(`${basename(path)} stopped (${signal ?? `status ${status}`}):\n${output.trim()}`, status);
        }
        resolve();
      });
    });
    const program: Program = {
      // Its data is about to be thrown away, and a graceful API server waits for every open watch.
      kill: () => {
        child.kill('SIGKILL');
        return ended;
      },
    };
    programs.push(program);
    return program;
  }

  async function close(): Promise<void> {
    await Promise.all(programs.map((program) => program.kill()));
    janitor.stdin.end();
    await cleaned;
  }

  return { folder, run, close };
}
