import { resolve } from 'node:path';
import { MissingProgram, type ProgramLimits, type ProgramOutput, runProgram } from './program.ts';

const BUILDERS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;

/** What Kustomize builds from a folder. The path is made absolute, so that it is never taken for a flag or a URL. */
export async function kustomize(folder: string, limits: ProgramLimits): Promise<ProgramOutput> {
  for (const [program, command] of BUILDERS) {
    try {
      return await runProgram(program, [command, resolve(folder)], limits);
    } catch (error) {
      if (!(error instanceof MissingProgram)) throw error;
    }
  }
  throw new MissingProgram(`Building ${folder} needs kustomize or kubectl on PATH. Install either.`);
}
