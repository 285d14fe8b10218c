import { refOf } from '#core/object/identity.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';
import { editorOn } from './editor-page.ts';
import { expect, test } from './fixtures.ts';

test('a selection is scaled under one pause, spares what moved, and is undone as one', async ({
  page,
  cluster,
  namespace,
  kubectl,
}) => {
  const apps = ['a', 'b', 'c'].map((name) =>
    Object.assign(deployment(namespace, undefined, { replicas: 1 }), { metadata: { namespace, name } }),
  );
  await deployFromGit(cluster.client, namespace, apps);
  const run = (...words) => kubectl(['-n', namespace, ...words]);
  const replicas = () => run('get', 'deploy', '-o', 'jsonpath={.items[*].spec.replicas}');
  const dialog = page.getByRole('dialog');
  const button = (name) => dialog.getByRole('button', { name });

  await page.goto(`/c/sandbox/${namespace}/Deployment.v1.apps`);
  await expect(page.getByRole('rowheader')).toHaveCount(3);
  await page.getByRole('grid').press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Scale' }).click();
  await page.getByLabel('Replicas of each').fill('2');
  await button('Review…').click();

  await expect(dialog.getByRole('article')).toHaveText([/Will be reverted/]);
  await expect(button('Pause, then apply')).toBeDisabled();
  await button('Take from Flux').click();
  await run('scale', 'deploy/c', '--replicas=3');
  await button('Pause, then apply').dblclick();
  await expect(dialog).toContainText('Changed 2 of 3 objects. 1 changed by someone else.');
  expect(await replicas()).toBe('2 2 3');
  expect(await run('get', 'ks/apps', '-o', 'jsonpath={.spec.suspend}')).toBe('true');

  await button('Undo 2 objects').click();
  await button('Cancel').click();
  await button('Undo 2 objects').click();
  await expect(dialog.getByRole('article')).toHaveText([/Goes back to Flux/]);
  await button('Apply to 2 objects').click();
  await expect(dialog).toContainText('Undone 2 of 2 objects.');
  expect(await replicas()).toBe('1 1 3');
});

test('a selection is scaled by an autoscaler’s minimum, and a run that is stopped can go on', async ({
  page,
  cluster,
  namespace,
  kubectl,
  webhooks,
}) => {
  for (const [name, replicas] of Object.entries({ a: 1, b: 2, c: 2 }))
    await cluster.apply(
      'git',
      Object.assign(deployment(namespace, undefined, { replicas }), { metadata: { namespace, name } }),
    );
  const run = (...words) => kubectl(['-n', namespace, ...words]);
  await run('autoscale', 'deploy/c', '--min=2', '--max=2');
  const stored = () =>
    run('get', 'deploy/a', 'deploy/b', 'hpa/c', '-o', 'jsonpath={..spec.replicas} {..spec.minReplicas}');
  const dialog = page.getByRole('dialog');
  const button = (name) => dialog.getByRole('button', { name });
  async function takeAll() {
    await expect(dialog).toContainText('Nothing is written yet.');
    for (const take of await button(/^Take from/).all()) await take.click();
  }

  await page.goto(`/c/sandbox/${namespace}/Deployment.v1.apps`);
  await expect(page.getByRole('rowheader')).toHaveCount(3);
  await page.getByRole('grid').press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Scale' }).click();
  await page.getByLabel('Replicas of each').fill('3');
  await expect(dialog).toContainText('keeps c between 2 and 2');
  await page.keyboard.press('Enter');
  await takeAll();
  await expect(dialog.getByRole('article').first()).toContainText(
    /- 1 +# Deployment a\s*- 2 +# Deployment b\s*\+ 3/,
  );

  let release;
  const released = new Promise((resolve) => (release = resolve));
  const { requests } = await webhooks.validating(
    { namespace, resources: ['deployments'], operations: ['UPDATE'], skipDryRuns: true },
    () => released,
  );
  await dialog.getByLabel('One at a time').check();
  await button('Apply to 3 objects').press('Enter');
  await expect(button('Close')).toBeFocused();
  await expect.poll(() => requests.length).toBeGreaterThan(0);
  await button('Stop').click();
  await expect(button('Stopping…')).toBeVisible();
  release();
  await expect(dialog).toContainText('Changed 1 of 3 objects. 2 left out.');
  expect(await stored()).toBe('3 2 2');

  await button('Review 2 objects again').click();
  await takeAll();
  await button('Apply to 2 objects').click();
  await expect(dialog).toContainText('Changed 3 of 3 objects.');
  expect(await stored()).toBe('3 3 3');
});

test('a selection is rolled back past a restart, and not forward again after a lost reply', async ({
  page,
  cluster,
  namespace,
  kubectl,
  expectedErrors,
}) => {
  const run = (...words) => kubectl(['-n', namespace, ...words]);
  const reaches = (count) =>
    expect.poll(async () => (await run('get', 'rs', '-o', 'name')).match(/\/a-/g)?.length).toBe(count);
  for (const name of ['a', 'new'])
    await cluster.apply(
      'git',
      Object.assign(deployment(namespace, undefined, { replicas: 0, paused: false }), {
        metadata: { namespace, name },
      }),
    );
  await reaches(1);
  await run('set', 'image', 'deploy/a', 'api=shop/api:broken');
  await reaches(2);
  await run('rollout', 'restart', 'deploy/a');
  await reaches(3);
  const dialog = page.getByRole('dialog');
  const button = (name) => dialog.getByRole('button', { name });

  await page.goto(`/c/sandbox/${namespace}/Deployment.v1.apps`);
  await expect(page.getByRole('rowheader')).toHaveCount(2);
  await page.getByRole('grid').press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Roll back' }).click();
  await expect(dialog.getByRole('listitem')).toHaveText([/To revision 1, with shop\/api:1/, /Left out/]);
  await button('Review…').click();
  await button('Take from').click();

  expectedErrors.push(/ERR_FAILED/);
  await page.route(
    '**/objects/change',
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await button('Apply to 1 object').click();
  await expect(dialog).toContainText('1 not confirmed');
  expect(await run('get', 'deploy/a', '-o', 'jsonpath={..image}')).toBe('shop/api:1');
  await button('Review 1 object again').click();
  await expect(dialog).toContainText('1 of 1 object will be left as it is.');
});

test('a workload that is ticked for a restart gets its review after a pause too', async ({
  page,
  cluster,
  namespace,
}) => {
  const flags = configMap(namespace, { mode: 'git' });
  const envFrom = [{ configMapRef: { name: flags.metadata.name } }];
  await deployFromGit(cluster.client, namespace, [
    flags,
    deployment(namespace, [{ name: 'api', image: 'shop/api:1', envFrom }]),
  ]);
  const editor = editorOn(page);
  await editor.open(refOf(flags));
  await editor.replace('mode: git', 'mode: fix');
  await editor.review.getByRole('button', { name: 'Take from Flux' }).click();
  await expect(editor.review.getByRole('checkbox', { name: /^Restart/ })).toBeChecked();
  await editor.review.getByRole('button', { name: /then apply/ }).click();
  await expect(page.getByRole('dialog', { name: 'Restart: 1 object' })).toBeVisible();
});

test('an object that admission refuses only at the write is named as not written', async ({
  page,
  cluster,
  namespace,
  kubectl,
  webhooks,
}) => {
  for (const name of ['a', 'b'])
    await cluster.apply(
      'git',
      Object.assign(deployment(namespace, undefined, { replicas: 1 }), { metadata: { namespace, name } }),
    );
  await webhooks.validating(
    { namespace, resources: ['deployments'], operations: ['UPDATE'], skipDryRuns: true },
    ({ name }) => ({ deny: name === 'b' ? { code: 403, message: 'b is frozen' } : undefined }),
  );
  const dialog = page.getByRole('dialog');

  await page.goto(`/c/sandbox/${namespace}/Deployment.v1.apps`);
  await expect(page.getByRole('rowheader')).toHaveCount(2);
  await page.getByRole('grid').press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Scale' }).click();
  await page.getByLabel('Replicas of each').fill('0');
  for (const name of ['Review…', 'Take from', 'Apply to 2 objects'])
    await dialog.getByRole('button', { name }).click();

  await expect(dialog).toContainText('Changed 1 of 2 objects. 1 not written.');
  await expect(dialog.getByRole('listitem').filter({ hasText: 'Not written' })).toContainText('b is frozen');
  expect(await kubectl(['-n', namespace, 'get', 'deploy', '-o', 'jsonpath={.items[*].spec.replicas}'])).toBe(
    '0 1',
  );
});
