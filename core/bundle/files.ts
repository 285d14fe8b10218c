import type { BundleFile } from '#core/api/bundle.ts';
import { Failure, type FailureCode, isFailure, type Problem } from '#core/api/failure.ts';
import { decodeText } from '#core/yaml/decode.ts';

export const MAX_BUNDLE_BYTES = 64 * 2 ** 20;
export const TOO_LARGE = `The files come to more than the limit of ${MAX_BUNDLE_BYTES / 2 ** 20} MiB.`;

/** Which files of a folder are read. */
export const isManifestFile = (name: string): boolean => /\.(ya?ml|json)$|(^|[\\/])Kustomization$/.test(name);

export function failureAt(problems: Problem[], code: FailureCode = 'invalid'): Failure {
  const lines = problems.map(({ file, line, message }) => `${file}:${line ?? 1}: ${message}`);
  return new Failure(code, `${lines.join('\n')}\nNothing was applied.`, { problems });
}

export const problemsIn = (file: string, { details, message }: Failure): Problem[] =>
  (details.problems ?? [{ message }]).map((problem) => ({ ...problem, file }));

export function decodeFile(name: string, bytes: Uint8Array): BundleFile {
  try {
    return { name, text: decodeText(bytes) };
  } catch (error) {
    throw isFailure(error) ? failureAt(problemsIn(name, error)) : error;
  }
}
