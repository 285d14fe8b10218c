/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter. */
import { test as base, expect } from '@playwright/test';
import { clusterTools } from '#test/cluster-tools.ts';

export { expect };

type Cluster = ReturnType<typeof clusterTools>;

interface Fixtures {
  /** The administrator's `client`, `apply`, `installCrd` and so on. */
  cluster: Cluster;
  kubectl: Cluster['kubectl'];
  namespace: string;
  /** A test adds the console errors that it means to cause. */
  expectedErrors: RegExp[];
}

/** Chromium logs each of these, though a conflict or a refusal is an ordinary answer. */
const API_REFUSAL = /^Failed to load resource: .* status of 4\d\d.*\/api\//;

const link = () => process.env.KADASTRE_E2E_LINK!;

export const test = base.extend<Fixtures>({
  baseURL: ({}, provide) => provide(new URL(link()).origin),
  cluster: ({}, provide) => provide(clusterTools(process.env.KADASTRE_E2E_KUBECONFIG!)),
  kubectl: ({ cluster }, provide) => provide(cluster.kubectl),
  namespace: async ({ cluster }, provide) => provide(await cluster.newNamespace()),
  expectedErrors: ({}, provide) => provide([API_REFUSAL]),

  page: async ({ page, expectedErrors }, provide) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') errors.push(`${message.text()} ${message.location().url}`);
    });
    await page.goto(link());
    // The page takes the token out of its address once it has stored it.
    await page.waitForURL((url) => url.hash === '');

    await provide(page);
    const unexpected = errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)));
    expect(unexpected, 'errors in the console').toEqual([]);
  },
});
