import { devNull } from 'node:os';
import { join } from 'node:path';

/** Keeps a run, and every program that it starts, from the user's connections, mirrors and git config. */
export function keepRunIn(folder: string) {
  Object.assign(process.env, {
    KADASTRE_TEST_FOLDER: folder,
    KADASTRE_MIRRORS: join(folder, 'mirrors'),
    XDG_STATE_HOME: join(folder, 'state'),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
  });
  // A hook that runs the tests sets these, and they would lead git to the project's own repository.
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete process.env[name];
}
