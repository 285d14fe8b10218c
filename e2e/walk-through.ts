import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';

const MARGIN = 8;
const FONT = 'node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2';

const found = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match.replace(/\s+/g, ' '));
const picturesIn = (text) => found(text, /!\[[^\]]*\]\(([^)]+)\)/g);

/** `npm run screenshots` rewrites the manual's pictures. Any other run takes them too, and only checks that the manual has them. */
function keep(path, picture) {
  if (test.info().project.name === 'screenshots') writeFileSync(path, picture);
  expect(existsSync(path), `${path} exists`).toBe(true);
}

/** A live page may redraw a part, or grow and push it off the screen. */
const bringOnScreen = (parts) =>
  expect(async () => {
    await parts[0].scrollIntoViewIfNeeded();
    for (const part of parts) await expect(part).toBeInViewport({ ratio: 0.99, timeout: 5000 });
  }).toPass({ timeout: 60_000 });

/** The smallest part of the screen that has all of these. */
async function around(parts, margin) {
  const boxes = await Promise.all(parts.map((part) => part.boundingBox()));
  const x = Math.min(...boxes.map((box) => box.x)) - margin;
  const y = Math.min(...boxes.map((box) => box.y)) - margin;
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + margin - x;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + margin - y;
  return { x, y, width, height };
}

/**
 * Holds a test to a page of the manual. Each numbered section is a step. The test must meet that section's words in bold
 * on the screen, all of them and in their order, and take exactly its pictures.
 */
export function walkThrough(page, file) {
  const text = readFileSync(`docs/${file}`, 'utf8');
  const sections = text.split(/^## /m).filter((section) => /^\d+\. /.test(section));
  const taken = [];
  const strips = [];
  let title;
  let unmet = [];

  async function capture(parts, margin, scale) {
    await bringOnScreen(parts);
    await page.mouse.move(0, 0);
    return page.screenshot({ clip: await around(parts, margin), scale, animations: 'disabled' });
  }

  async function meet(words, element) {
    expect(unmet.shift(), 'the next words in bold').toBe(words);
    await bringOnScreen([element]);
    return element;
  }

  return {
    step: async (name, follow) => {
      const section = sections.shift() ?? '';
      title = name;
      expect(section.split('\n')[0]).toBe(`${strips.length + 1}. ${name}`);
      unmet = found(section, /\*\*([^*]+)\*\*/g);
      const before = taken.length;
      await test.step(name, follow);
      expect(unmet, 'words in bold that the test did not meet').toEqual([]);
      expect(taken.slice(before)).toEqual(picturesIn(section));
    },

    see: (words, within) => meet(words, within.getByText(words).filter({ visible: true }).first()),
    control: (role, name, within) => meet(name, within.getByRole(role, { name }).first()),

    picture: async (name, parts, margin = MARGIN) => {
      taken.push(`images/${name}.png`);
      keep(`docs/images/${name}.png`, await capture(parts, margin, 'css'));
    },

    /** This step's row in the picture of the whole job, with the parts one below the other. */
    strip: async (caption, parts) => {
      const pictures = [];
      for (const part of parts) pictures.push(await capture([part], 0, 'device'));
      strips.push({ title, caption, pictures });
    },

    /** Checks that no step or picture was passed over, and draws the strips as the README's one picture. */
    finish: async (path) => {
      expect(sections, 'steps that the test did not follow').toEqual([]);
      expect(taken).toEqual(picturesIn(text));
      const readme = readFileSync('README.md', 'utf8');
      expect(picturesIn(readme)).toEqual([path]);
      expect(found(readme, /^\d\. \*\*(.+?)\.\*\*/gm)).toEqual(strips.map((strip) => strip.title));
      await page.goto('about:blank');
      await page.setContent(poster(strips, await page.evaluate(() => devicePixelRatio)));
      keep(path, await page.locator('ol').screenshot({ type: 'webp', quality: 80 }));
    },
  };
}

function poster(strips, density) {
  const image = (picture) => `<img srcset="data:image/png;base64,${picture.toString('base64')} ${density}x">`;
  const rows = strips.map(
    ({ title, caption, pictures }, index) => `<li>
      <b>${index + 1}</b>
      <div><h2>${title}</h2>${caption}</div>
      <figure>${pictures.map(image).join('')}</figure>
    </li>`,
  );
  return `<style>
    @font-face { font-family: Inter; font-weight: 100 900; src: url(data:font/woff2;base64,${readFileSync(FONT, 'base64')}) }
    * { box-sizing: border-box; margin: 0 }
    ol { width: 900px; padding: 0 16px; background: #f3f4f7; color: #4b5468; font: 14px/20px Inter }
    li { display: grid; grid-template-columns: 24px 1fr 660px; gap: 10px; align-items: start; padding: 14px 0 }
    li + li { border-top: 1px solid #d9dce4 }
    b { border-radius: 50%; background: #1c2130; color: white; line-height: 24px; text-align: center }
    h2 { color: #1c2130; font: 600 16px/24px Inter }
    figure { display: grid; gap: 6px; justify-items: start }
    img { max-width: 100%; border-radius: 8px; outline: 1px solid #d9dce4; outline-offset: -1px }
  </style><ol>${rows.join('')}</ol>`;
}
