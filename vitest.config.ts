import { defineConfig } from 'vitest/config';

const SOURCES = '{core,server,web,sandbox,scripts,test}';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: [`${SOURCES}/**/*.test.{ts,tsx}`],
          exclude: ['**/*.cluster.test.ts'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'cluster',
          include: [`${SOURCES}/**/*.cluster.test.ts`],
          globalSetup: 'test/global-setup.ts',
          testTimeout: 90_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 45_000, interval: 100 } },
        },
      },
    ],
  },
});
