import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SANDBOX_CONTEXT } from '#sandbox/control-plane/kubeconfig.ts';
import { startKadastre } from '../../e2e/kadastre.ts';
import { startCluster } from './cluster.ts';
import { commandsOf, type Run } from './commands.ts';
import { addNamespace } from './objects.ts';
import { outputsOf } from './outputs.ts';
import { recordBrowser } from './record-browser.ts';
import { recordBundle, recordPauses } from './record-cluster.ts';
import { folderOf, namespaceOf } from './recorded.ts';
import { bare, routesOf } from './schemas.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const output = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();

function build(commit: string, tree: string) {
  output(ROOT, 'git', 'archive', '--output', join(tree, 'source.tar'), commit);
  output(tree, 'tar', '-xf', 'source.tar');
  const [ours, theirs] = [ROOT, tree].map((folder) => readFileSync(join(folder, 'package-lock.json')));
  if (ours.equals(theirs)) symlinkSync(join(ROOT, 'node_modules'), join(tree, 'node_modules'));
  else output(tree, 'npm', 'ci', '--ignore-scripts');
  output(tree, 'npm', 'run', 'build');
}

/** The value of an expression in the release's own source. */
function evaluate(tree: string, imports: string, expression: string) {
  writeFileSync(join(tree, 'print.ts'), `${imports}\nconsole.log(JSON.stringify(${expression}));`);
  return JSON.parse(output(tree, process.execPath, '--import', 'tsx', 'print.ts'));
}

function runnerOf(program: string, kubeconfig: string): Run {
  const env = { ...process.env, KADASTRE_CONFIG: devNull, KUBECONFIG: kubeconfig };
  return (args, { stdin = '' } = {}) =>
    new Promise((resolve) => {
      const child = execFile(process.execPath, [program, ...args], { env }, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(stdin);
    });
}

/** Calls the GET routes of the server that printed this link. */
function readerAt(link: string) {
  const { origin, hash } = new URL(link);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
  return async (path: string, query: Record<string, string>) => {
    const url = `${origin}/api/v1/contexts/${SANDBOX_CONTEXT}${path}?${new URLSearchParams(query)}`;
    const response = await fetch(url, { headers });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
}

async function recordInterface(tree: string, program: string) {
  const api = evaluate(tree, `import { openApiOf } from './scripts/openapi.ts';`, `openApiOf('')`);
  const config = evaluate(
    tree,
    `import { configSchema } from './server/config/schema.ts';`,
    `configSchema.toJSONSchema({ io: 'input' })`,
  );
  return {
    routes: routesOf(api),
    config: bare(config),
    commands: await commandsOf(runnerOf(program, devNull)),
  };
}

async function recordUse(program: string, namespace: string) {
  const cluster = await startCluster();
  process.env.KADASTRE_E2E_PROGRAM = program;
  const run = runnerOf(program, cluster.kubeconfig);
  let server;
  try {
    // Before the server starts, as it would end the timed pause first.
    const outputs = await outputsOf(run, cluster.kubectl);
    server = startKadastre(['--kubeconfig', cluster.kubeconfig]);
    const link = await server.printed('stdout', /(http\S+)/);
    const release = { run, link, get: readerAt(link), cluster, namespace };
    await addNamespace(cluster.kubectl, namespace);
    return {
      outputs,
      pauses: await recordPauses(release),
      bundle: await recordBundle(release),
      browser: await recordBrowser(release),
    };
  } finally {
    await server?.stop();
    await cluster.stop();
  }
}

/** One entry a line: short, and still fit for a diff. */
function save(release: string, files: object) {
  mkdirSync(folderOf(release), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const lines = Object.entries(content).map(
      ([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`,
    );
    writeFileSync(new URL(`${name}.json`, folderOf(release)), `{\n${lines.join(',\n')}\n}\n`);
  }
}

if (process.argv.length !== 3) {
  console.error('Usage: npm run record-release -- COMMIT');
  process.exit(2);
}
const commit = output(ROOT, 'git', 'rev-parse', '--verify', `${process.argv[2]}^{commit}`);
const release = commit.slice(0, 7);
const tree = mkdtempSync(join(tmpdir(), 'kadastre-release-'));
try {
  build(commit, tree);
  const program = join(tree, 'dist', 'kadastre.js');
  save(release, {
    ...(await recordInterface(tree, program)),
    ...(await recordUse(program, namespaceOf(release))),
  });
  console.error(`Recorded in test/releases/${release}`);
} finally {
  rmSync(tree, { recursive: true });
}
