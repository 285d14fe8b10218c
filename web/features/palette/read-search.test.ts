import { expect, test } from 'vitest';
import { readSearch } from './read-search.ts';

const [secret, workshop] = ['Secret', 'Workshop'].map((kind) => ({
  apiVersion: 'v1',
  kind,
  plural: `${kind.toLowerCase()}s`,
  singular: kind.toLowerCase(),
  shortNames: [],
}));

test.for([
  ['checkout', { name: 'checkout' }],
  ['shop/checkout', { namespace: 'shop', name: 'checkout' }],
  ['unlisted/checkout', { namespace: 'unlisted', name: 'checkout' }],
  ['Secrets/stri', { kind: secret, name: 'stri' }],
  ['works/', { kind: workshop, name: '' }],
  ['shop/secret/stri', { namespace: 'shop', kind: secret, name: 'stri' }],
])('%s', ([text, read]) => {
  expect(readSearch(text, [secret, workshop], ['shop', 'secrets'])).toEqual(read);
});
