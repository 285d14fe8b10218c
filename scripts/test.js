import { installIfNeeded, runOrExit } from './install.js';

const STEPS = [
  'lint',
  'format:check',
  'typecheck',
  'unused',
  'test:unit',
  'test:cluster',
  'test:e2e',
  'test:oldest',
];

installIfNeeded();
for (const step of STEPS) runOrExit('npm', ['run', step], { shell: process.platform === 'win32' });
