import { readFileSync, existsSync } from 'node:fs';
import { runOrExit } from '../scripts/install.js';
import { findChromium } from './chromium.ts';

/** Debian itself: on Ubuntu the package is only a pointer to a snap. */
function isRootOnDebian(): boolean {
  const release = '/etc/os-release';
  return (
    process.getuid?.() === 0 && existsSync(release) && /^ID="?debian"?$/m.test(readFileSync(release, 'utf8'))
  );
}

if (!findChromium()) {
  console.error('Installing Chromium for the browser tests…');
  if (isRootOnDebian()) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    runOrExit('apt-get', ['update', '-qq'], { env });
    runOrExit('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', 'chromium-headless-shell'], {
      env,
    });
  } else {
    runOrExit('npx', ['playwright', 'install', '--no-shell', 'chromium']);
  }
}
