import { execFile } from 'node:child_process';
import { Failure, isFailure } from '#core/api/failure.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';

export interface ProgramLimits {
  timeoutMs: number;
  maxBytes: number;
  signal?: AbortSignal;
}

export interface ProgramOutput {
  stdout: string;
  /** Its warnings, since it ended well. */
  stderr: string;
}

export class MissingProgram extends Unrenderable {
  constructor(message: string) {
    super('unavailable', message);
  }
}

/** Runs a program from PATH, with no shell and no input. A failure is told in the program's own words. */
export function runProgram(
  program: string,
  args: string[],
  { timeoutMs, maxBytes, signal }: ProgramLimits,
): Promise<ProgramOutput> {
  const options = { timeout: timeoutMs, maxBuffer: maxBytes, killSignal: 'SIGKILL', signal } as const;
  return new Promise<ProgramOutput>((resolve, reject) => {
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) resolve({ stdout, stderr });
      else if (signal?.aborted) reject(error);
      else if (error.code === 'ENOENT') reject(new MissingProgram(`${program} is not on PATH. Install it.`));
      else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        reject(new Failure('too-large', `${program} printed more than ${maxBytes / 2 ** 20} MiB.`));
      else if (error.killed)
        reject(new Failure('unavailable', `${program} did not finish in ${timeoutMs / 1000} s.`));
      else reject(new Failure('invalid', `${program} failed: ${stderr.trim() || error.message}`));
    }).stdin?.end();
  }).catch((error: NodeJS.ErrnoException) => {
    if (isFailure(error) || signal?.aborted) throw error;
    // Node refuses an argument that is too long or holds a NUL, and its message quotes that argument.
    throw new Failure('invalid', `${program} could not be started with these arguments (${error.code}).`);
  });
}
