/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter. */
import { dirname, join } from 'node:path';
import { FILES } from '#sandbox/control-plane/flags.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { freePorts } from '#sandbox/control-plane/ports.ts';
import { hasProgram } from '#test/binaries.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { startProvider, startProxy } from '#test/sign-in-proxy.ts';
import { objectUrl } from '#web/api/links.ts';
import { SETTINGS, test as base } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';
import { startKadastre } from './kadastre.ts';

const USER = 'ops@example.com';
/** Chromium takes it for loopback, and for another site than the provider's. */
const HOST = 'kadastre.localhost';
const ALARM = /Offline|Not live|is lost|expired|Unauthorized|credentials|does not accept/;

const test = base.extend({
  /** Kadastre behind oauth2-proxy, on an API server of its own that trusts the proxy's provider. */
  team: async ({}, provide) => {
    // The run's sandbox lends its serving certificate.
    const lender = dirname(process.env.KADASTRE_E2E_KUBECONFIG);
    const tls = { cert: join(lender, FILES.certificate), key: join(lender, FILES.certificateKey) };
    const parts = [];
    const keep = (part) => (parts.unshift(part), part);
    try {
      const origin = `https://${HOST}:${(await freePorts()).apiServer}`;
      const provider = keep(await startProvider(tls, origin));
      const plane = keep(
        await startControlPlane(() => {}, { controllers: false, flags: provider.apiServerFlags }),
      );
      const flags = ['--team', `--public-name=${HOST}`, '--log-level=error'];
      const server = keep(startKadastre([...flags, `--kubeconfig=${plane.kubeconfig}`]));
      const port = await server.printed('stdout', /:(\d+)\//);
      keep(await startProxy(tls, origin, provider.issuer, `http://127.0.0.1:${port}/`));
      await provide({ origin, provider, plane });
    } finally {
      for (const part of parts) await part.stop();
    }
  },
  cluster: ({ team }, provide) => provide(clusterTools(team.plane.kubeconfig)),
});
test.use({ ignoreHTTPSErrors: true });
test.skip(!hasProgram('oauth2-proxy'), 'It needs oauth2-proxy.');

async function signIn(tab) {
  await tab.getByRole('button', { name: 'Sign in with OpenID Connect' }).click();
  await tab.getByLabel('Email').fill(USER);
  await tab.getByRole('button', { name: 'Continue' }).click();
  await expect(tab.getByRole('button', { name: `Signed in as ${USER}` })).toBeVisible();
}

/** Gives what the page has said since that matches, however briefly it said it. */
async function watchFor(page, pattern) {
  const said = await page.evaluateHandle((sought) => {
    const lines = new Set();
    new MutationObserver(() => {
      for (const line of document.body.innerText.split('\n')) if (sought.test(line)) lines.add(line);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    return lines;
  }, pattern);
  return () => said.evaluate((lines) => [...lines]);
}

test('behind oauth2-proxy, a page outlasts its ID token, and a draft the end of the session @slow', async ({
  team: { origin, provider },
  page,
  editor,
  subject,
  cluster,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection .* failed/, /status of 40[34].*(subject|favicon\.\w+)$/);
  const ref = await subject.apply('test', SETTINGS);
  const rights = ['--verb=get,list,watch,patch,create', '--resource=configmaps,events,events.events.k8s.io'];
  await subject.run('create', 'role', 'operator', ...rights);
  await subject.run('create', 'rolebinding', 'operator', '--role=operator', `--user=${USER}`);
  const live = page.getByText('Live', { exact: true });
  const tabs = page.getByRole('navigation', { name: 'Views of the object' });
  const statusFor = (token) =>
    cluster.kubectl([`--token=${token}`, 'auth', 'whoami']).then(
      () => 'accepted',
      ({ stderr }) => stderr,
    );

  await test.step('a deep link leads through the provider and back', async () => {
    await page.goto(origin + objectUrl(cluster.client.context, ref));
    await signIn(page);
    await expect(editor.line('size: small')).toBeVisible();
    await expect(live).toBeVisible();
  });
  const tokenOfSocket = provider.idTokens.at(-1);
  const alarms = await watchFor(page, ALARM);

  await test.step('a write bears the name of the user, and that of another arrives', async () => {
    await editor.replace('small', 'large');
    await editor.review.getByRole('button', { name: 'Take from test' }).click();
    await editor.apply();
    expect(await subject.data()).toHaveProperty('size', 'large');
    await expect.poll(() => subject.run('get', 'events', '-o', 'json')).toContain(USER);
    await subject.run('patch', 'configmap', 'subject', '-p', '{"data":{"colour":"green"}}');
    await expect(editor.line('colour: green')).toBeVisible();
  });

  await test.step("once the socket's token has expired, the page follows what it did not before", async () => {
    await expect.poll(() => statusFor(tokenOfSocket), { intervals: [1000] }).toContain('Unauthorized');
    await page.getByRole('link', { name: 'ConfigMaps' }).first().click();
    await subject.run('create', 'configmap', 'newcomer');
    await expect(page.getByRole('link', { name: 'newcomer' })).toBeVisible();
    await page.goBack();
    await subject.run('patch', 'configmap', 'subject', '-p', '{"data":{"colour":"blue"}}');
    await expect(editor.line('colour: blue')).toBeVisible();
    await tabs.getByRole('link', { name: 'Timeline' }).click();
    const changes = page.getByRole('list', { name: 'Changes' });
    await expect(changes).toContainText('blue');
    await expect(changes).toContainText(USER);
    await tabs.getByRole('link', { name: 'Manifest' }).click();
    expect(await alarms()).toEqual([]);
  });

  await test.step('a fix that was made with an earlier token is still watched over', async () => {
    await subject.run('patch', 'configmap', 'subject', '-p', '{"data":{"size":"small"}}');
    await expect(page.getByRole('alert').filter({ hasText: 'Your fix was reverted.' })).toBeVisible();
    await expect(editor.line('size: small')).toBeVisible();
  });

  await test.step('when the session ends, a second tab signs in and the first goes on', async () => {
    await editor.addLineAfter('size: small', '  plan: mine');
    await expect(editor.applyButton).toBeEnabled();
    await provider.revoke();
    const banner = page.getByText('Your sign-in has expired.').first();
    // The last token must expire first, and an idle page asks only now and then.
    await expect(banner).toBeVisible({ timeout: 120_000 });

    const opened = page.context().waitForEvent('page');
    await page.getByRole('link', { name: 'Sign in again' }).click();
    const otherTab = await opened;
    await signIn(otherTab);
    await otherTab.close();
    await expect(banner).toBeHidden();
    await expect(live).toBeVisible();
    await editor.apply();
    expect(await subject.data()).toEqual({ colour: 'blue', size: 'small', plan: 'mine' });
  });
  await page.goto('about:blank');
});
