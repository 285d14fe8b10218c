import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findOnPath } from '#sandbox/binaries/on-path.ts';

/** The headless shell is the same engine without a browser's windows, and much quicker to start. */
const ON_PATH = [
  'chromium-headless-shell',
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
];
const ON_MACOS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

/** The browser that CHROME_BIN names, else the system's, else the one that Playwright installed. */
export function findChromium(): string | undefined {
  return (
    process.env.CHROME_BIN ||
    (findOnPath(ON_PATH) ?? [...ON_MACOS, chromium.executablePath()].find(existsSync))
  );
}
