import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { installIfNeeded, ROOT, runOrExit } from './install.js';

const { all } = parseArgs({ options: { all: { type: 'boolean' } } }).values;

const FIRST = ['lint', 'format:check', 'typecheck', 'unused', 'test:binaries'];
const SLOW_CLUSTER_TESTS = ['corpus', 'interruptions', 'leaks'].map(
  (name) => `--exclude=**/${name}.cluster.test.ts`,
);

/** These run side by side. Without `--all`, the slowest tests are left out, to keep the run short. CI passes `--all`. */
const LANES = all
  ? [[['test:e2e']], [['test:unit'], ['test:cluster'], ['test:oldest']]]
  : [[['test:e2e', '--grep-invert=@slow']], [['test:unit'], ['test:cluster', ...SLOW_CLUSTER_TESTS]]];

const shell = process.platform === 'win32';
// The control planes then spend memory where they would spend processor time.
const env = { GOGC: '200', ...process.env };

/**
 * The first step that fails, if one does.
 * @param {string[][]} steps Each is a script and its arguments.
 */
async function runInTurn(steps) {
  for (const [script = '', ...args] of steps) {
    const child = spawn('npm', ['run', script, '--', ...args], { cwd: ROOT, stdio: 'inherit', shell, env });
    await once(child, 'close');
    if (child.exitCode !== 0) return [script];
  }
  return [];
}

installIfNeeded();
for (const step of FIRST) runOrExit('npm', ['run', step], { shell });
const failed = (await Promise.all(LANES.map(runInTurn))).flat();
const passed = all ? 'Every check passed.' : 'Passed. `npm test -- --all` also runs the slowest tests.';
console.error(failed.length > 0 ? `Failed: ${failed.join(' and ')}.` : passed);
process.exitCode = failed.length > 0 ? 1 : 0;
