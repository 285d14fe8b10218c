import { accessSync, constants, readFileSync, rmSync, writeFileSync } from 'node:fs';
import pRetry from 'p-retry';
import { dig, isObject, listAt } from '#core/json/value.ts';
import { decodeText } from '#core/yaml/decode.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';
import { firstDocument, type UserSource } from '#server/cluster/kubeconfig/kubeconfig.ts';
import { entryName } from '#server/cluster/kubeconfig/schema.ts';

export type SaveTokens = (tokens: Record<string, string>) => void;

/** Runs `work` under the lock file that kubectl uses, and only if its tokens could then be saved. */
export async function withKubeconfigLock<Result>(
  source: UserSource,
  work: (save: SaveTokens) => Promise<Result>,
): Promise<Result> {
  const lock = `${source.file}.lock`;
  accessSync(source.file, constants.W_OK);
  await pRetry(() => writeFileSync(lock, '', { flag: 'wx' }), {
    retries: 6,
    minTimeout: 50,
    shouldRetry: ({ error }) => (error as NodeJS.ErrnoException).code === 'EEXIST',
  });
  // A lock left by Ctrl-C would stop every `kubectl config`.
  const unlock = (): void => rmSync(lock, { force: true });
  process.once('exit', unlock);
  try {
    return await work((tokens) => save(source, tokens));
  } finally {
    process.off('exit', unlock);
    unlock();
  }
}

/** In place, as kubectl writes, so that a symlink, the owner and the mode stay. Comments stay too. */
function save({ file, name }: UserSource, tokens: Record<string, string>): void {
  const before = decodeText(readFileSync(file));
  const config = firstDocument(before);
  const entry = listAt(config, 'users').find((user) => entryName.parse(dig(user, 'name')) === name);
  const settings = dig(entry, 'user', 'auth-provider', 'config');
  if (!isObject(settings)) throw new Error(`the user "${name}" is no longer in ${file}`);
  Object.assign(settings, tokens);
  writeFileSync(file, rewriteYaml(before, config));
}
