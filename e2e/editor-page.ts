import { expect } from '@playwright/test';
import { SANDBOX_CONTEXT } from '#sandbox/control-plane/kubeconfig.ts';
import { fromSegment, objectUrl } from '#web/api/links.ts';

/** The manifest editor and its review, driven as a user does. Monaco draws only the lines on screen. */
export function editorOn(page, label = 'Manifest') {
  const root = page.getByRole('group', { name: label, exact: true });
  const review = page.getByRole('complementary', { name: 'Review' });
  const line = (text) => root.locator('.view-line').filter({ hasText: text });

  async function paste(text) {
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.keyboard.press('ControlOrMeta+v');
  }

  /** Puts the cursor at the end of the line with this text. */
  async function goTo(text) {
    await line(text).click({ position: { x: 1, y: 10 } });
    await page.keyboard.press('End');
  }

  /** The gutter's row beside the line with this text. */
  async function gutterAt(text) {
    let number;
    await expect(async () => {
      number = await line(text).evaluate((element) => {
        const rows = [...(element.closest('fieldset')?.querySelectorAll('[data-line]') ?? [])];
        const { top } = element.getBoundingClientRect();
        return rows.find((row) => Math.abs(row.getBoundingClientRect().top - top) < 2)?.dataset.line;
      });
      expect(number, `a gutter row beside "${text}"`).toBeDefined();
    }).toPass({ timeout: 20_000 });
    return root.locator(`[data-line="${number}"]`);
  }

  return {
    root,
    review,
    line,
    goTo,
    gutterAt,
    paste,
    legend: page.getByRole('group', { name: 'Owners' }),
    applyButton: review.getByRole('button', { name: /^Apply (to |without pausing)/ }),

    /** The review's card for the field whose path ends so. */
    card: (path) => review.locator(`article[aria-label$=${JSON.stringify(path)}]`),

    async open(ref) {
      if (!page.url().endsWith('/healthz')) await page.waitForURL(/\/c\//);
      const context = fromSegment(
        decodeURIComponent(new URL(page.url()).pathname.split('/')[2] ?? SANDBOX_CONTEXT),
      );
      await page.goto(new URL(objectUrl(context, ref), page.url()).href);
      await expect(this.legend.getByRole('button').first()).toBeVisible();
    },

    /** Replaces the end of a line. */
    async replace(ending, text) {
      await goTo(ending);
      for (let count = 0; count < ending.length; count++) await page.keyboard.press('Shift+ArrowLeft');
      await paste(text);
    },

    async addLineAfter(existing, text) {
      await goTo(existing);
      await paste(`\n${text}`);
    },

    async expectOwner(text, run) {
      await expect(async () =>
        expect(await (await gutterAt(text)).getAttribute('data-run', { timeout: 500 })).toEqual(run),
      ).toPass({ timeout: 20_000 });
    },

    /** Undoes the newest edit, whose review must say `promise`, and comes back to the manifest. */
    async undoFromTimeline(promise) {
      const tabs = page.getByRole('navigation', { name: 'Views of the object' });
      await tabs.getByRole('link', { name: 'Timeline' }).click();
      await page.getByRole('list', { name: 'Changes' }).getByRole('button', { name: 'Undo' }).first().click();
      const dialog = page.getByRole('dialog');
      await expect(dialog).toContainText(promise);
      await dialog.getByRole('button', { name: /^Apply to/ }).click();
      await expect(dialog.getByRole('heading', { name: /^Applied/ })).toBeVisible();
      await dialog.getByRole('button', { name: 'Close' }).click();
      await tabs.getByRole('link', { name: 'Manifest' }).click();
    },

    async apply() {
      await this.applyButton.click();
      await expect(review).toBeHidden();
    },
  };
}
