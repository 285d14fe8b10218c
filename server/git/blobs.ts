import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { Failure } from '#core/api/failure.ts';
import { gitFailure, startFailure, startGit, stopGit } from './git.ts';

/** The content of a file by its ID. `path` is for messages. */
export type ReadBlob = (id: string, path: string) => Promise<Uint8Array>;

const MAX_FILE = 32 * 2 ** 20;
const IDLE_MS = 2000;

/** One `git cat-file` answers a whole run of reads, in turn, and ends when they stop coming. */
export function blobReader(gitDir: string): ReadBlob {
  let batch: Batch | undefined;
  let idle: NodeJS.Timeout | undefined;
  let last: Promise<unknown> = Promise.resolve();

  function close(): void {
    batch?.close();
    batch = undefined;
  }

  async function read(id: string, path: string): Promise<Uint8Array> {
    clearTimeout(idle);
    batch ??= new Batch(gitDir);
    try {
      const content = await batch.read(id, path);
      idle = setTimeout(close, IDLE_MS).unref();
      return content;
    } catch (error) {
      close();
      throw error;
    }
  }

  return (id, path) => {
    const content = last.then(() => read(id, path));
    last = content.catch(() => {});
    return content;
  };
}

class Batch {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #output: AsyncIterator<Buffer, undefined>;
  readonly #ended: Promise<Error>;

  constructor(gitDir: string) {
    const child = startGit(['cat-file', '--batch'], { gitDir });
    let stderr = '';
    child.stderr.on('data', (text) => (stderr += String(text)));
    this.#child = child;
    this.#output = child.stdout[Symbol.asyncIterator]();
    this.#ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(startFailure(error)));
      child.on('close', () => resolve(gitFailure(stderr)));
    });
    // Between reads, it must not keep a command from ending.
    for (const handle of [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])]) handle.unref();
  }

  /** The answer is a line of `ID TYPE SIZE`, the content, and a line end. */
  async read(id: string, path: string): Promise<Uint8Array> {
    const patience = setTimeout(() => this.close(), 60_000);
    try {
      this.#child.stdin.write(`${id}\n`);
      let head = await this.#next();
      while (!head.includes('\n')) head = Buffer.concat([head, await this.#next()]);
      const start = head.indexOf('\n') + 1;
      const size = Number(head.toString('utf8', 0, start).split(' ')[2]);
      if (Number.isNaN(size)) throw new Failure('unavailable', `The clone lacks the content of ${path}.`);
      if (size > MAX_FILE)
        throw new Failure('too-large', `${path} is larger than ${MAX_FILE / 2 ** 20} MiB.`);

      const content = Buffer.alloc(size + 1);
      let filled = head.copy(content, 0, start);
      while (filled <= size) filled += (await this.#next()).copy(content, filled);
      return content.subarray(0, size);
    } finally {
      clearTimeout(patience);
    }
  }

  async #next(): Promise<Buffer> {
    const { value } = await this.#output.next();
    if (value) return value;
    throw await this.#ended;
  }

  close(): void {
    if (this.#child.exitCode === null && this.#child.signalCode === null) stopGit(this.#child);
    this.#child.stdout.resume();
  }
}
