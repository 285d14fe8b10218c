import { defineConfig } from '@playwright/test';
import browserTests from '../playwright.config.ts';

export default defineConfig({
  ...browserTests,
  testDir: '.',
  projects: [{ name: 'bench', testMatch: '*.bench.ts' }],
  outputDir: '../test-results/bench',
  globalSetup: '../e2e/global-setup.ts',
});
