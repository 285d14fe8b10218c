import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { Failure } from '#core/api/failure.ts';
import { MissingProgram } from '#server/render/program.ts';

export interface GitOptions {
  /** The repository's own folder, such as `.git`. */
  gitDir?: string;
  /** The transports that it may use. With none, even a partial clone cannot fetch. */
  transports?: readonly string[];
  /** An index of our own, in place of the repository's. */
  indexFile?: string;
  input?: string;
  signal?: AbortSignal;
  onStderr?(text: string): void;
  /** How long it may say nothing. A large download takes as long as it takes, and reports all the while. */
  patienceMs?: number;
}

const MAX_OUTPUT = 128 * 2 ** 20;

/** These outrank a repository's own config, which could otherwise name programs to run. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'credential.interactive=false',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

const ENVIRONMENT = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
  // Set inside a hook or an alias, these would lead to some other repository.
  GIT_DIR: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_NAMESPACE: undefined,
};

/** The user's own git, in a session of its own: with no terminal, ssh cannot ask for a passphrase either. */
export function startGit(
  args: string[],
  { gitDir, indexFile, transports = [] }: GitOptions,
): ChildProcessWithoutNullStreams {
  const place = gitDir === undefined ? [] : ['-C', gitDir, '--git-dir', gitDir];
  const env = {
    ...process.env,
    ...ENVIRONMENT,
    GIT_INDEX_FILE: indexFile,
    GIT_ALLOW_PROTOCOL: transports.join(':') || 'none',
  };
  const child = spawn('git', [...place, ...SETTINGS, ...args], { env, detached: true, windowsHide: true });
  // It may end without reading, and its exit status tells why.
  child.stdin.on('error', () => {});
  return child;
}

/** Ends ssh and any credential helper with it. */
export function stopGit(child: ChildProcessWithoutNullStreams): void {
  try {
    if (child.pid) process.kill(-child.pid);
  } catch {
    child.kill();
  }
}

export function startFailure(error: NodeJS.ErrnoException): Error {
  return error.code === 'ENOENT' ? new MissingProgram('git is not on PATH. Install it.') : error;
}

/** Git's own words, less its progress and any credentials that the user's config put into a URL. */
export function gitFailure(stderr: string): Failure {
  const lines = stderr
    .split(/[\r\n]+/)
    .filter(
      (line) => line.trim() && !/^(Cloning into|hint:|To \S+$|remote:\s*$)|: +\d+(% |, done)/.test(line),
    )
    .map((line) => line.replace(/^(fatal|error): /, '').replace(/:\/\/\S*@/g, '://'));
  return new Failure('unavailable', `git failed: ${lines.slice(-6).join(' ') || 'it gave no reason.'}`);
}

export function runGit(args: string[], options: GitOptions = {}): Promise<string> {
  const { signal, patienceMs = 60_000 } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = startGit(args, options);
    const stdout: Buffer[] = [];
    let [size, stderr] = [0, ''];

    const stop = (reason: unknown): void => {
      stopGit(child);
      reject(reason);
    };
    const abort = (): void => stop(signal?.reason);
    const silence = setTimeout(
      () => stop(new Failure('unavailable', `git did not answer for ${patienceMs / 1000} s.`)),
      patienceMs,
    );
    signal?.addEventListener('abort', abort);

    child.stdout.on('data', (chunk: Buffer) => {
      silence.refresh();
      size += chunk.length;
      if (size <= MAX_OUTPUT) stdout.push(chunk);
      else stop(new Failure('too-large', `git printed more than ${MAX_OUTPUT / 2 ** 20} MiB.`));
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      silence.refresh();
      stderr = (stderr + text).slice(-4096);
      options.onStderr?.(text);
    });
    child.on('error', (error) => reject(startFailure(error)));
    // A connection that ssh keeps for later would hold the pipe open.
    child.on('exit', () => setTimeout(() => child.stderr.destroy(), 1000).unref());
    child.on('close', (status) => {
      clearTimeout(silence);
      signal?.removeEventListener('abort', abort);
      if (status === 0) resolve(Buffer.concat(stdout).toString());
      else reject(gitFailure(stderr));
    });
    child.stdin.end(options.input);
  });
}
