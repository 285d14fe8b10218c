/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter. */
import { writeFile } from 'node:fs/promises';
import { test as base, expect } from '@playwright/test';
import { clusterTools } from '#test/cluster-tools.ts';
import { webhookTools } from '#test/webhook.ts';
import { startKadastre } from './kadastre.ts';

export { expect };

type Cluster = ReturnType<typeof clusterTools>;

interface Fixtures {
  /** The administrator's `client`, `apply`, `installCrd` and so on. */
  cluster: Cluster;
  kubectl: Cluster['kubectl'];
  namespace: string;
  webhooks: ReturnType<typeof webhookTools>;
  /** Starts as a newcomer does, from the printed link and with the guide. Otherwise the page is signed in already. */
  guided: boolean;
  /** A test adds the console errors that it means to cause. */
  expectedErrors: RegExp[];
  /** Moves the page to a second Kadastre on the same sandbox, and gives its origin. `config` is the file's text. */
  serveAnother: (options: {
    flags?: string[];
    config?: string;
    kubeconfig?: string;
    env?: object;
  }) => Promise<string>;
}

/** Chromium logs each of these, though a conflict or a refusal is an ordinary answer. */
const API_REFUSAL = /^Failed to load resource: .* status of 4\d\d.*\/api\//;

const link = () => process.env.KADASTRE_E2E_LINK!;

export const test = base.extend<Fixtures>({
  baseURL: ({}, provide) => provide(new URL(link()).origin),
  cluster: ({}, provide) => provide(clusterTools(process.env.KADASTRE_E2E_KUBECONFIG!)),
  kubectl: ({ cluster }, provide) => provide(cluster.kubectl),
  namespace: async ({ cluster }, provide) => provide(await cluster.newNamespace()),
  webhooks: async ({}, provide) => {
    const cleanUps: (() => Promise<void>)[] = [];
    await provide(webhookTools(process.env.KADASTRE_E2E_KUBECONFIG!, (cleanUp) => cleanUps.push(cleanUp)));
    await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  },
  storageState: ({ guided }, provide) => {
    const { origin, hash } = new URL(link());
    const localStorage = [
      { name: 'kadastre.token', value: hash.replace('#token=', '') },
      { name: 'kadastre.guide-dismissed', value: 'true' },
    ];
    return provide({ cookies: [], origins: guided ? [] : [{ origin, localStorage }] });
  },
  guided: [false, { option: true }],
  expectedErrors: ({}, provide) => provide([API_REFUSAL]),

  serveAnother: async ({ page }, provide, testInfo) => {
    const stops: (() => Promise<void>)[] = [];
    await provide(
      async ({ flags = [], config = '', kubeconfig = process.env.KADASTRE_E2E_KUBECONFIG!, env }) => {
        const file = testInfo.outputPath('config.yaml');
        await writeFile(file, config);
        const { printed, stop } = startKadastre(
          ['--kubeconfig', kubeconfig, '--config', file, ...flags],
          // With the run's own state, it would take up every recording of the tests before it.
          { XDG_STATE_HOME: testInfo.outputPath('state'), ...env },
        );
        stops.push(stop);
        await page.goto(await printed('stdout', /(http\S+)/));
        await page.waitForURL((url) => url.hash === '');
        return new URL(page.url()).origin;
      },
    );
    // A page that outlived its server would log the lost connection.
    await page.goto('about:blank');
    await Promise.all(stops.map((stop) => stop()));
  },

  page: async ({ page, expectedErrors, guided }, provide) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') errors.push(`${message.text()} ${message.location().url}`);
    });
    // Most tests go straight to a page of their own, so they start on the cheapest one of this origin.
    await page.goto(guided ? link() : '/healthz');

    await provide(page);
    const unexpected = errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)));
    expect(unexpected, 'errors in the console').toEqual([]);
  },
});
