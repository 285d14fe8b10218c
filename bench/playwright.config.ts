import { defineConfig } from '@playwright/test';
import browserTests from '../playwright.config.ts';

export default defineConfig({
  ...browserTests,
  testDir: '.',
  projects: [{ name: 'bench', testMatch: '*.bench.ts' }],
  outputDir: '../test-results/bench',
  timeout: 600_000,
  globalSetup: ['./memory-cap.ts', '../e2e/global-setup.ts'],
});
