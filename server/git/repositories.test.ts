import { expect, test } from 'vitest';
import { makeRepository, serveRepository } from '#test/git.ts';
import { openRepositories } from './repositories.ts';
test('smoke', async () => {
  const made = makeRepository({ 'a/b.yaml': 'x: 1\n' });
  const served = await serveRepository(made);
  for (const r of [
    await made.repositories.find(made.url),
    await openRepositories([{ url: served.url }]).find(served.url),
  ]) {
    const c = await r.resolve('main');
    expect(await r.filesAt(c).list('')).toEqual(['a/b.yaml']);
    expect(String(await r.filesAt(c).read('a/b.yaml'))).toBe('x: 1\n');
    expect(await r.blame(c, 'a/b.yaml')).toMatchObject([{ id: c, author: 'Test Author' }]);
  }
});
