import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { binary } from './binaries.ts';
import { scratchFolder } from './git.ts';

const TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  colour: {{ .Values.colour }}
  size: {{ .Values.size }}
  version: {{ .Chart.Version }}
`;

/** A Helm repository on loopback, with the chart `shop` at 1.0.0 and 1.1.0. Whoever fetches from it needs `env`. */
export async function serveCharts() {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  const env = { HELM_CACHE_HOME: home, HELM_CONFIG_HOME: home, HELM_DATA_HOME: home };
  const helm = (...args: string[]) => promisify(execFile)(binary('helm'), args, { env });
  for (const version of ['1.0.0', '1.1.0']) {
    const files = {
      'Chart.yaml': `apiVersion: v2\nname: shop\nversion: ${version}\n`,
      'values.yaml': 'colour: blue\nsize: small\n',
      'templates/settings.yaml': TEMPLATE,
    };
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(home, 'shop', name)), { recursive: true });
      await writeFile(join(home, 'shop', name), text);
    }
    await helm('package', join(home, 'shop'), `--destination=${folder}`);
  }
  await helm('repo', 'index', folder);

  const requests: string[] = [];
  const server = createServer(async ({ url = '' }, response) => {
    requests.push(url);
    const body = url.startsWith('/charts/') && (await readFile(join(folder, basename(url))).catch(() => {}));
    response.writeHead(body ? 200 : 404).end(body || '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };
  return { url: `http://127.0.0.1:${port}/charts`, folder, env, requests, close: () => void server.close() };
}
