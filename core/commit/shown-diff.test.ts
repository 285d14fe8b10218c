import { writeFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository } from '#test/git.ts';
import { shownDiff } from './shown-diff.ts';

const hide = (text) => text.replaceAll('hunter2', '<hidden>');

test('git applies the diffs, joined, byte for byte and with no secret in them', () => {
  const edits = [
    { path: 'a b/é.yaml', before: '\uFEFFa: 1\r\nb: 2', after: '\uFEFFa: 1\r\nb: 3' },
    { path: 'new.yaml', after: 'a: 1\n' },
    {
      path: 'mixed.yaml',
      before: 'pin: hunter2\n---\na: 1\nb: 2\n',
      after: 'pin: hunter2\n---\na: 2\nb: 2\n',
    },
  ];
  const { folder, git } = makeRepository(
    Object.fromEntries(edits.map(({ path, before }) => [path, before ?? null])),
  );
  const patch = edits.map((edit) => shownDiff(edit, hide).diff).join('');
  expect(patch).not.toContain('hunter2');
  writeFileSync(join(folder, 'fix.patch'), patch);
  git('apply', 'fix.patch');
  for (const { path, after } of edits) expect(readFileSync(join(folder, path), 'utf8')).toBe(after);
});

test('a secret on the next line is hidden, and the diff is said not to apply', () => {
  const shown = shownDiff({ path: 'a', before: 'a: 1\npin: hunter2\n', after: 'a: 2\npin: hunter2\n' }, hide);
  expect(shown).toEqual({ diff: expect.stringContaining('+a: 2\n pin: <hidden>\n'), applicable: false });
});
