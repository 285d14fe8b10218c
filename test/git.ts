import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openRepositories } from '#server/git/repositories.ts';

/** By path: a text, `{ link: TARGET }`, or null to delete the file. */
export type Changes = Record<string, string | Uint8Array | { link: string } | null>;

/** An empty folder, which is removed when the run ends. */
export const scratchFolder = () => mkdtempSync(join(process.env.KADASTRE_TEST_FOLDER!, 'scratch-'));

/**
 * A real repository on the branch `main`, with these files as its first commit. To connect it, give a client
 * its `repositories`, or `openContexts` and `startTestServer` its `settings`, or the command `--clone` its `folder`.
 */
export function makeRepository(files: Changes = {}, { url }: { url?: string } = {}) {
  const parent = scratchFolder();
  const folder = join(parent, 'fleet');
  mkdirSync(folder);
  const flags = ['user.name=Test Author', 'user.email=author@example.com', 'maintenance.auto=false'].flatMap(
    (each) => ['-c', each],
  );
  const git = (...args: string[]) =>
    execFileSync('git', [...flags, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();

  /** Gives the new commit's ID. */
  function commit(changes: Changes, message = 'Change the files') {
    for (const [name, content] of Object.entries(changes)) {
      const path = join(folder, name);
      rmSync(path, { force: true });
      if (content === null) continue;
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, path);
      else writeFileSync(path, content);
    }
    git('add', '--all', '--force');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  git('init', '--quiet', '--template=', '--initial-branch=main');
  const first = commit(files, 'Add the files');
  // Nothing is ever fetched from this URL, as the folder is connected as its clone.
  const connection = { url: url ?? `https://git.invalid/${basename(parent)}/fleet`, clone: folder };
  return {
    folder,
    url: connection.url,
    first,
    head: () => git('rev-parse', 'HEAD'),
    git,
    commit,
    settings: { repositories: [connection] },
    repositories: openRepositories([connection]),
  };
}

/** Serves a repository over HTTP on loopback, as `ops/fleet`, for a test that mirrors it. */
export async function serveRepository({ folder }: { folder: string }) {
  /** `before` may hold a request up, or give a status to refuse it with. */
  const hooks: { before?: () => Promise<number | void> | number | void } = {};
  const requests: { url: string; authorization?: string }[] = [];
  const server = createServer(async (request, response) => {
    const { method, headers, url = '' } = request;
    requests.push({ url, authorization: headers.authorization });
    const status = await hooks.before?.();
    if (status) return void response.writeHead(status, { 'www-authenticate': 'Basic' }).end();
    const [path = '', query] = url.split('?');
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        ...process.env,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: path.replace(/^\/ops\/fleet(\.git)?/, '/.git'),
        QUERY_STRING: query,
        REQUEST_METHOD: method,
        CONTENT_TYPE: headers['content-type'],
        HTTP_CONTENT_ENCODING: headers['content-encoding'],
        GIT_PROTOCOL: headers['git-protocol'] as string,
      },
    });
    request.pipe(backend.stdin.on('error', () => {}));
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const fields = Object.fromEntries(
      String(output.subarray(0, end))
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(parseInt(fields.Status ?? '200'), fields).end(output.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/ops/fleet.git`,
    hooks,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
