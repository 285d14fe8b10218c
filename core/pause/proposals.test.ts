import { expect, test } from 'vitest';
import { webLink } from '#core/api/pause-request.ts';
import { withAwaiting } from './proposals.ts';

const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'flags' };
const field = (key) => ({ ref, path: ['f:data', `f:${key}`] });

test.each([
  'javascript:alert(1)',
  '//git.example.com/pulls/7',
  'https://git.example.com@other.example/',
  'https://user:token@git.example.com/',
  'https://git.example.com/\u001B[2J',
  'https://git.example.com/a\nb',
])('%j is no link to show', (url) => {
  expect(webLink.safeParse(url).success).toBe(false);
});

test('a later proposal takes back what an earlier one gave up', () => {
  const discard = ['size', 'colour'].map((key) => Object.assign(field(key), { digest: key }));
  const first = withAwaiting(
    { ...ref, uid: '1' },
    { proposal: { branch: 'a', fields: [field('mode')], discard } },
  );
  expect(withAwaiting(first, { proposal: { branch: 'b', fields: [field('size')] } }).proposals).toEqual([
    { branch: 'a', fields: [field('mode')], discard: [discard[1]] },
    { branch: 'b', fields: [field('size')] },
  ]);
});
