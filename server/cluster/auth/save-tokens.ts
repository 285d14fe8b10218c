import { accessSync, constants, readFileSync, rmSync, writeFileSync } from 'node:fs';
import pRetry from 'p-retry';
import { isMap, isSeq, parseDocument } from 'yaml';
import type { UserSource } from '#server/cluster/kubeconfig/kubeconfig.ts';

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
  const before = readFileSync(file, 'utf8');
  const document = parseDocument(before, { uniqueKeys: false });
  const users = document.get('users');
  const entry = isSeq(users) && users.items.find((item) => isMap(item) && String(item.get('name')) === name);
  if (!isMap(entry)) throw new Error(`the user "${name}" is no longer in ${file}`);
  for (const [key, token] of Object.entries(tokens))
    entry.setIn(['user', 'auth-provider', 'config', key], token);
  const isJson = before.trimStart().startsWith('{');
  writeFileSync(
    file,
    isJson ? JSON.stringify(document, null, 2) : document.toString({ lineWidth: 0, indentSeq: false }),
  );
}
