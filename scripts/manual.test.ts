import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Token, marked } from 'marked';
import { expect, test } from 'vitest';

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const pages = filesIn('docs').filter((path) => path.endsWith('.md'));

function tokensOf(page, ...types) {
  const found: Token[] = [];
  void marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void found.push(token));
  return found.filter(({ type }) => types.includes(type));
}

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const links = ['README.md', ...pages].flatMap((page) =>
  tokensOf(page, 'link', 'image')
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { page, target: path ? join(dirname(page), path) : page, anchor };
    }),
);

test('every link in the manual leads to a file and a heading', () => {
  const leads = ({ target, anchor }) => existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
  expect(links.filter((link) => !leads(link))).toEqual([]);
});

test('no page holds the marker of a merge conflict, which the formatter would take for text', () => {
  expect(['README.md', ...pages].filter((page) => /^<{7} /m.test(readFileSync(page, 'utf8')))).toEqual([]);
});

test('the README lists every page, and every picture is shown', () => {
  const listed = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
  expect(filesIn('docs/images').filter((file) => !links.some(({ target }) => target === file))).toEqual([]);
});
