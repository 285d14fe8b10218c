import { expect, test as base } from './fixtures.ts';
import { startKadastre } from './kadastre.ts';
import { walkThrough } from './walk-through.ts';

const test = base.extend({
  // Only a picture that is kept needs to be sharp.
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its first parameter.
  deviceScaleFactor: ({}, provide, { project }) => provide(project.name === 'screenshots' ? 2 : 1),

  /** A newcomer's first page, on a sandbox of its own: the story rewrites Git, and its pictures must show no other test's work. */
  page: async ({ page }, provide, testInfo) => {
    const { printed, stop } = startKadastre(['--sandbox'], { XDG_STATE_HOME: testInfo.outputPath('state') });
    try {
      await page.goto(await printed('stdout', /(http\S+)/));
      await provide(page);
      await page.goto('about:blank');
    } finally {
      await stop();
    }
  },
});

// Narrow, so that the pictures read at the width of a page.
test.use({ viewport: { width: 970, height: 1200 } });

test('“Your first hotfix” is true, step by step @slow', async ({ page }) => {
  const { step, see, control, picture, strip, finish } = walkThrough(page, 'first-hotfix.md');
  const press = async (role, name, within) => (await control(role, name, within)).click();
  const main = page.getByRole('main');
  const heading = main.getByRole('heading', { level: 1 });
  const entries = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  const entry = (hasText) => entries.filter({ hasText }).first();
  const review = page.getByRole('dialog', { name: /^Revert/ });
  const commit = page.getByRole('dialog', { name: 'Commit this fix' });

  await page.getByRole('button', { name: 'Dismiss the guide' }).click();

  await step('See what is broken', async () => {
    const problems = await control('region', 'Needs attention', main);
    const row = problems.getByRole('listitem').filter({ hasText: 'search' });
    await see('Crashing', row);
    await see('was killed for using over 256Mi', row);
    await expect(row).toContainText('2 of 2 Pods');
    await picture('hotfix-problem', [problems]);
    await strip('With the cause, in plain words.', [row]);
  });

  await step('Find the change', async () => {
    await press('link', 'search', main);
    await press('link', 'Timeline', page.getByRole('navigation', { name: 'Views of the object' }));
    await see('Halve the memory of search', main);
    await expect(entry('Halve')).toContainText(/- .*512Mi.*\+ .*256Mi/);
    await picture('hotfix-change', [heading, entry('Halve')]);
    await strip('Who changed which field, and what it was before.', [entry('Halve')]);
  });

  await step('Pause and fix', async () => {
    await press('button', 'Revert…', entry('Halve'));
    await see('Will be reverted', review);
    await press('button', 'Take from Flux', review);
    await (await control('textbox', 'Reason', review)).fill('Out of memory');
    const apply = await control('button', 'Pause Flux for this object, then apply', review);
    await expect(apply).toBeEnabled();
    await picture('hotfix-review', [review], 0);
    await strip('You learn beforehand that Flux would undo the fix. One click pauses Flux and applies it.', [
      review.getByRole('article'),
      apply,
    ]);
    await apply.click();
    await see('Rolled out.', review);
  });

  await step('Put the fix in Git', async () => {
    await press('button', 'Commit this fix…', review);
    await see('apps/prod/search.yaml', commit);
    await see('Proven.', commit);
    await expect(await control('checkbox', 'Resume once this is merged', commit)).toBeChecked();
    await strip('Kadastre finds the line, proves the edit by building it, and pushes a branch.', [
      commit.getByRole('region', { name: 'The edit' }),
    ]);
    // The panel is as tall as the window.
    const size = page.viewportSize();
    await page.setViewportSize({ ...size, height: 680 });
    await picture('hotfix-commit', [commit], 0);
    await page.setViewportSize(size);
    await press('button', 'Push, for a pull request', commit);
  });

  await step('See the pause end', async () => {
    await press('button', 'Merge the branch', commit);
    await expect(commit.getByRole('button', { name: 'Merged' })).toBeVisible();
    for (const dialog of [commit, review]) await dialog.getByRole('button', { name: 'Close' }).click();
    await see('resumed it', main);
    await expect(main.getByRole('button', { name: 'Pause Flux for this object' })).toBeVisible();
    await expect(entry(/search: Out of memory/)).toContainText(/\+ .*512Mi/);
    await expect(entry('resumed it')).toContainText('Kadastre');
    await expect(main.getByText('Ready 2/2')).toBeVisible();
    await picture('hotfix-resumed', [entry('resumed it'), entry('paused it')]);
    await strip('By itself, once the fix is merged.', [entry('resumed it')]);
  });

  await step('Hand over', async () => {
    await press('link', 'Overview', page.getByRole('navigation', { name: 'Kinds' }));
    await expect(heading).toHaveText('Overview');
    await press('link', 'Handover', main);
    const byHand = await control('region', 'Changed by hand', main);
    const fix = byHand.getByRole('listitem').filter({ hasText: /search.*Out of memory.*256Mi → 512Mi/ });
    await expect(fix).toBeVisible();
    await expect(main.getByRole('region', { name: 'Still paused' })).toBeHidden();
    await strip('A report for whoever is on call next.', [fix]);
    await picture('hotfix-handover', [heading, await control('button', 'Copy Markdown', main), byHand]);
  });

  await finish('docs/images/whole-job.webp');
});
