import { defineConfig } from '@playwright/test';
import { findChromium } from '#test/chromium.ts';

// Workers inherit this, so that runs at the same time do not empty each other's folder.
process.env.KADASTRE_E2E_RUN ??= String(process.pid);

const executablePath = findChromium();
/** A test's page is too short-lived to gain from the optimising compiler or an emulated GPU. */
const FRUGAL = ['--js-flags=--max-opt=1', '--disable-gpu'];

export default defineConfig({
  testDir: 'e2e',
  outputDir: `test-results/${process.env.KADASTRE_E2E_RUN}`,
  globalSetup: './e2e/global-setup.ts',
  projects: [
    { name: 'browser', testMatch: '*.spec.ts', use: { launchOptions: { executablePath, args: FRUGAL } } },
    { name: 'screenshots', testMatch: ['first-hotfix.spec.ts', 'screenshots.ts', 'tour.ts'] },
  ],
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Generous, as the cluster tests run beside these on two cores. Only a failing test waits this long.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1440, height: 860 },
    actionTimeout: 60_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath },
  },
});
