import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const SOURCES = '{core,server,web,sandbox,scripts,test}';

export default defineConfig({
  test: {
    // The default leaves one core free, though most tests spend their time waiting for the cluster.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    projects: [
      {
        test: {
          name: 'unit',
          include: [`${SOURCES}/**/*.test.{ts,tsx}`],
          exclude: ['**/*.cluster.test.ts'],
          globalSetup: 'test/bundle-program.ts',
          // A process for each file would take longer than the tests in it.
          isolate: false,
          testTimeout: 90_000,
        },
      },
      {
        test: {
          name: 'cluster',
          include: [`${SOURCES}/**/*.cluster.test.ts`],
          globalSetup: ['test/bundle-program.ts', 'test/global-setup.ts'],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 45_000, interval: 100 } },
        },
      },
    ],
  },
});
