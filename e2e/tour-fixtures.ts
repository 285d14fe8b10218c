import { AxeBuilder } from '@axe-core/playwright';
import { cutOff } from './cut-off.ts';
import { editorOn } from './editor-page.ts';
import { expect, test as base } from './fixtures.ts';

const FOLDER = 'test-results/tour';
export const PHONE = { width: 390, height: 780 };
const NARROW = { width: 1024, height: 720 };
const WIDE = { width: 1440, height: 860 };

async function graveFindings(page) {
  // The legacy mode spares a second page for each run, and there are no frames to miss.
  const axe = new AxeBuilder({ page }).options({ resultTypes: ['violations'] }).setLegacyMode();
  return (await axe.analyze()).violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`);
}

export const test = base.extend({
  editor: ({ page }, provide) => provide(editorOn(page)),

  /** Once `sign` shows, saves the screen in both themes and all sizes, and checks it. A finding does not end the tour. */
  look: ({ page }, provide) =>
    provide(async (name, sign, { scroll = false } = {}) => {
      await expect((typeof sign === 'string' ? page.getByText(sign) : sign).first()).toBeVisible();
      for (const [theme, sizes] of [
        ['dark', [WIDE, NARROW, PHONE]],
        ['light', [PHONE, NARROW, WIDE]],
      ]) {
        await page.emulateMedia({ colorScheme: theme });
        await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
        for (const size of sizes) {
          await page.setViewportSize(size);
          // The editor and the lists follow a new size a frame later.
          await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
          if (scroll) await sign.scrollIntoViewIfNeeded();
          await page.screenshot({
            path: `${FOLDER}/${name}.${theme}.${size.width}.png`,
            animations: 'disabled',
          });
          expect.soft(await cutOff(page), `cut off on ${name} at ${size.width} px`).toEqual([]);
        }
        expect.soft(await graveFindings(page), `axe on ${name}, ${theme}`).toEqual([]);
      }
    }),
});
