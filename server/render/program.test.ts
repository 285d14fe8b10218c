import { expect, test } from 'vitest';
import { runProgram } from './program.ts';

const limits = { timeoutMs: 60_000, maxBytes: 2 ** 20 };
const node = (script, more?) => runProgram(process.execPath, ['-e', script], { ...limits, ...more });

test('a program gives its output and its warnings, and reads no input', async () => {
  const script = 'console.error("old"); process.stdin.resume().on("end", () => console.log("built"))';
  expect(await node(script)).toEqual({ stdout: 'built\n', stderr: 'old\n' });
});

test.each([
  [() => node('console.error("no such base"); process.exit(1)'), /failed: no such base$/],
  [() => node('setInterval(() => {}, 1000)', { timeoutMs: 100 }), /did not finish in 0.1 s/],
  [() => node('console.log("a".repeat(2 ** 21))'), /printed more than 1 MiB/],
  [() => runProgram('no-such-program', [], limits), /^no-such-program is not on PATH/],
])('a failure names its cause (%#)', (run, cause) => expect(run()).rejects.toThrow(cause));

test('an argument that no program can take is refused, and not quoted', async () => {
  const running = runProgram(process.execPath, ['hunter2\0'], { timeoutMs: 60_000, maxBytes: 100 });
  await expect(running).rejects.toMatchObject({
    code: 'invalid',
    message: expect.not.stringContaining('hunter2'),
  });
});
