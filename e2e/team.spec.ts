import { objectUrl } from '#web/api/links.ts';
import { SETTINGS, test } from './editor-fixtures.ts';
import { expect } from './fixtures.ts';
import { startKadastre } from './kadastre.ts';

const RULES = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch', 'patch'] }];

test('under a sub-path, a draft outlasts its token and is not shown to the next user', async ({
  page,
  editor,
  subject,
  cluster,
  namespace,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection .* failed/);
  const ref = await subject.apply('test', SETTINGS);
  const [author, next] = await Promise.all([
    cluster.userWith(RULES, namespace),
    cluster.userWith(RULES, namespace),
  ]);

  const server = startKadastre([
    '--team',
    '--base-path=/tools/k8s',
    '--log-level=warn',
    `--kubeconfig=${process.env.KADASTRE_E2E_KUBECONFIG}`,
  ]);
  try {
    const base = await server.printed('stdout', /(http\S+)\//);
    const deepLink = base + objectUrl(cluster.client.context, ref);
    const signIn = async (token, tab = page) => {
      await tab.getByLabel('Kubernetes token').fill(token);
      await tab.getByRole('button', { name: 'Sign in' }).click();
    };
    const userMenu = (user) => page.getByRole('button', { name: `Signed in as ${user.name}` });
    const signOut = async (user) => {
      await userMenu(user).click();
      await page.getByRole('menuitem', { name: 'Sign out' }).click();
      await expect(page.getByRole('heading', { name: 'Sign in to Kadastre' })).toBeVisible();
    };

    await page.goto('about:blank');
    await page.addInitScript(() => {
      const construct = (Socket, args) => (globalThis.lastSocket = new Socket(...args));
      globalThis.WebSocket = new Proxy(WebSocket, { construct });
    });
    const loaded: string[] = [];
    page.on('request', (request) => loaded.push(request.url()));
    // A link signs nobody in.
    await page.goto(`${deepLink}#token=${next.token}`);
    await signIn('junk');
    await expect(page.getByRole('alert')).toContainText('does not accept this token');
    await signIn(author.token);
    await expect(page.getByText('Live', { exact: true })).toBeVisible();
    await editor.addLineAfter('size:', '  secret-plan: mine');
    await expect(page.getByText('Your draft is kept in this browser.')).toBeVisible();

    // A stand-in for an expiry: a real revocation takes the cluster ten seconds to notice.
    await page.evaluate(() => localStorage.setItem('kadastre.token /tools/k8s/', 'expired'));
    await editor.replace('mine', 'still-mine');
    const banner = page.getByText('Your token has expired, or was revoked.');
    await expect(banner).toBeVisible();
    await expect(editor.review).toContainText('does not accept this token');
    await page.evaluate(() => globalThis.lastSocket.close());
    await expect(page.getByText('Updates go on once you have signed in again.').first()).toBeVisible();
    await expect(page.getByText(/connection .* is lost|^Offline$/)).toHaveCount(0);
    await signIn(next.token);
    await expect(page.getByText('To change user, sign out first.')).toBeVisible();

    const otherTab = await page.context().newPage();
    await otherTab.goto(base);
    await signIn(author.token, otherTab);
    await expect(otherTab.getByRole('button', { name: /^Signed in as/ })).toBeVisible();
    await expect(banner).toBeHidden();
    await expect(editor.applyButton).toBeEnabled();
    await signOut(author);
    await expect(otherTab.getByLabel('Kubernetes token')).toBeVisible();
    await otherTab.close();

    await page.goto(deepLink);
    await signIn(next.token);
    await expect(editor.line('size:')).toBeVisible();
    await expect(editor.line('secret-plan')).toBeHidden();
    await signOut(next);

    await page.goto(deepLink);
    await signIn(author.token);
    await editor.apply();
    expect(await subject.data()).toHaveProperty('secret-plan', 'still-mine');

    expect(loaded.filter((url) => url.startsWith('http') && !url.startsWith(`${base}/`))).toEqual([]);
    for (const kind of [/worker.*\.js$/, /\.woff2$/])
      expect(loaded).toContainEqual(expect.stringMatching(kind));
  } finally {
    await page.goto('about:blank');
    await server.stop();
  }
});
