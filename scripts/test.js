import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { installIfNeeded, ROOT, runOrExit } from './install.js';

const FIRST = ['lint', 'format:check', 'typecheck', 'unused', 'test:binaries'];
/** These run side by side: each spends much of its time waiting. */
const LANES = [['test:e2e'], ['test:unit', 'test:cluster', 'test:oldest']];

const shell = process.platform === 'win32';
// The control planes then spend memory where they would spend processor time.
const env = { GOGC: '400', ...process.env };

/**
 * The first step that fails, if one does.
 * @param {string[]} steps
 */
async function runInTurn(steps) {
  for (const step of steps) {
    const child = spawn('npm', ['run', step], { cwd: ROOT, stdio: 'inherit', shell, env });
    await once(child, 'close');
    if (child.exitCode !== 0) return [step];
  }
  return [];
}

installIfNeeded();
for (const step of FIRST) runOrExit('npm', ['run', step], { shell });
const failed = (await Promise.all(LANES.map(runInTurn))).flat();
console.error(failed.length > 0 ? `Failed: ${failed.join(' and ')}.` : 'Every check passed.');
process.exitCode = failed.length > 0 ? 1 : 0;
