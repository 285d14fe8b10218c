import { join, resolve, sep } from 'node:path';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import { documentsIn, objectsAmong } from '#core/source/manifests.ts';
import { reworded } from '#core/source/unrenderable.ts';
import { BuildFiles, OWN_FILES } from './build-files.ts';
import { withoutSecrets } from './build-secrets.ts';
import { MissingProgram, type ProgramLimits, type ProgramOutput, runProgram } from './program.ts';
import type { OpenRemote } from './remote-base.ts';
import { inScratchFolder } from './scratch.ts';

const BUILDERS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;

/** What Kustomize builds from a folder. The path is made absolute, so that it is never taken for a flag or a URL. */
export async function kustomize(
  folder: string,
  limits: ProgramLimits,
  flags: string[] = [],
): Promise<ProgramOutput> {
  for (const [program, command] of BUILDERS) {
    try {
      return await runProgram(program, [command, resolve(folder), ...flags], limits);
    } catch (error) {
      if (!(error instanceof MissingProgram)) throw error;
    }
  }
  throw new MissingProgram(`Building ${folder} needs kustomize or kubectl on PATH. Install either.`);
}

/** Flux lets a kustomization name any file of its repository, and `BuildFiles` has refused all others. */
const ANY_FILE = '--load-restrictor=LoadRestrictionsNone';

/** Builds a folder of someone else's files, in a scratch copy of those that it needs. */
export async function kustomizeFiles(
  files: Files,
  folder: string,
  limits: ProgramLimits,
  openRemote?: OpenRemote,
): Promise<JsonObject[]> {
  const build = ({ contents }: BuildFiles, place: string): Promise<JsonObject[]> =>
    inScratchFolder(contents, async (root) => {
      try {
        const { stdout } = await kustomize(join(root, place), limits, [ANY_FILE]);
        return objectsAmong(documentsIn("Kustomize's output", stdout));
      } catch (error) {
        if (!isFailure(error)) throw error;
        const message = error.message
          .replaceAll(join(root, OWN_FILES) + sep, '')
          .replaceAll(join(root, OWN_FILES), '.');
        if (error.code !== 'invalid') throw reworded(error, message);
        throw new Failure(
          'invalid',
          `${folder || 'The repository'} does not build. Correct it in Git. ${withoutSecrets(message, contents)}`,
        );
      }
    });
  const copy = new BuildFiles({ openRemote, build });
  return build(copy, await copy.add(files, folder));
}
