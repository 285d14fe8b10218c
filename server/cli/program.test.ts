import { devNull } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli, startCli } from '#test/cli.ts';
import { kubeconfigFor, stubServer } from '#test/stub-server.ts';
import { run } from './program.ts';

/** As `runCli`, without the cost of a process. */
async function runHere(args: string[]) {
  const output = { stdout: '', stderr: '' };
  vi.stubEnv('KUBECONFIG', devNull);
  vi.stubEnv('KADASTRE_CONFIG', devNull);
  for (const name of ['stdout', 'stderr']) {
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text)));
  }
  await run(args);
  const status = process.exitCode;
  process.exitCode = undefined;
  vi.restoreAllMocks().unstubAllEnvs();
  return { status, ...output };
}

async function stubKubeconfig() {
  const stub = await stubServer((_request, response) => response.end('{}'));
  return { ...stub, flag: `--kubeconfig=${kubeconfigFor({ server: stub.url })}` };
}

test('--help shows the options of serving, and examples', async () => {
  expect(await runHere(['--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/--no-open.*Examples/s),
  });
});

test.for([
  [['blmae', 'deploy/web'], "unknown command 'blmae'"],
  [['--sandbox', 'pause', 'deploy/web'], "unknown command 'pause'"],
  [['check', 'bootstrap'], 'missing required argument'],
  [['check', 'bootstrap', 'machine'], 'name one object as TYPE/NAME'],
  [['check', 'bootstarp', 'machine/a'], "unknown command 'bootstarp'"],
  [['--port', '80a'], 'A port is a number'],
  [['--host', ''], 'The address is empty'],
  [['--sandbox', '--context', 'prod'], 'cannot be used with'],
  [['--\u001b[2J'], '--\\u001b[2J'],
])('%j is wrong usage', async ([args, message]) => {
  expect(await runHere(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a context that does not exist fails, with its name made harmless', async () => {
  expect(await runCli([(await stubKubeconfig()).flag, '--context', 'a\u001b[2J\u202e\r'])).toEqual({
    status: 1,
    stdout: '',
    stderr: 'error: The kubeconfig has no context named "a\\u001b[2J\\u202e\\u000d".\n',
  });
});

test('a port that is in use fails', async () => {
  const { flag, url } = await stubKubeconfig();
  expect(await runHere([flag, '--port', new URL(url).port])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is in use'),
  });
});

test('serving prints a link that signs in, and ends cleanly on Ctrl-C', async () => {
  const { child, output, ended } = startCli([
    (await stubKubeconfig()).flag,
    '--port=0',
    '--read-only',
    '--no-open',
  ]);
  onTestFinished(() => void child.kill());
  await expect
    .poll(() => output.stdout, { timeout: 25_000 })
    .toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}\n$/);
  const [url, token] = output.stdout.trim().split('#token=');
  const reply = await fetch(`${url}api/v1/contexts`, { headers: { authorization: `Bearer ${token}` } });
  expect(await reply.json()).toMatchObject({ contexts: [{ name: 'test', readOnly: true }] });
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Warning') });
});
