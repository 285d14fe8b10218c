import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePorts, LOOPBACK } from '#sandbox/control-plane/ports.ts';
import { until } from '#sandbox/until.ts';
import { binary } from './binaries.ts';
import { scratchFolder } from './git.ts';

const USER = { name: 'ops', password: 'only-for-this-test', email: 'ops@example.com' };

const settings = (folder: string, port: number) => `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${folder}
[server]
HTTP_ADDR = ${LOOPBACK}
HTTP_PORT = ${port}
ROOT_URL = http://${LOOPBACK}:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = error
`;

/** A real Gitea on loopback, with the empty public repository `ops/fleet`. */
export async function startGitea() {
  const folder = scratchFolder();
  const { apiServer: port } = await freePorts();
  const config = join(folder, 'app.ini');
  writeFileSync(config, settings(folder, port));
  // Not the run's environment: Gitea writes to the global git config, which there is the null device.
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, USER: 'git' } };
  const run = (...args: string[]) => promisify(execFile)(binary('gitea'), [...args, '-c', config], options);
  await run('migrate');
  const account = ['--username', USER.name, '--password', USER.password, '--email', USER.email];
  await run('admin', 'user', 'create', ...account, '--must-change-password=false');

  const server = spawn(binary('gitea'), ['web', '-c', config], {
    ...options,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const ended = once(server, 'exit');
  const stop = () => (server.kill('SIGKILL'), ended);
  const origin = `http://${LOOPBACK}:${port}`;
  const authorization = `Basic ${btoa(`${USER.name}:${USER.password}`)}`;

  /** A GET, or with a body a POST. */
  async function api(path: string, body?: object) {
    const headers = { authorization, 'content-type': 'application/json' };
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${origin}/api/v1${path}`, { headers, ...post });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  try {
    await until('Gitea', () => api('/user/repos', { name: 'fleet', default_branch: 'main' }));
  } catch (error) {
    await stop();
    throw error;
  }
  /** The git config of a user who may push there. */
  const gitConfig = join(folder, 'user.gitconfig');
  const identity = `[user]\nname = Test Operator\nemail = ${USER.email}\n`;
  writeFileSync(gitConfig, `${identity}[http "${origin}"]\nextraHeader = Authorization: ${authorization}\n`);
  return { url: `${origin}/ops/fleet.git`, gitConfig, api, stop };
}
