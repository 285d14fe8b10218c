import { homedir } from 'node:os';
import { join } from 'node:path';

/** For what can be made again, and so is safe to delete. */
export const cacheFolder = (env: NodeJS.ProcessEnv): string =>
  join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kadastre');

/** For what the user chose in the browser, and what was recorded. */
export const stateFolder = (env: NodeJS.ProcessEnv): string =>
  join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'kadastre');

export const mirrorsFolder = (env: NodeJS.ProcessEnv): string =>
  env.KADASTRE_MIRRORS || join(cacheFolder(env), 'mirrors');

export const recordsFolder = (env: NodeJS.ProcessEnv): string => join(stateFolder(env), 'timeline');
