import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '#test/stub-server.ts';
import { configSchema } from '#server/config/schema.ts';
import { openContexts } from './contexts.ts';

const clusters = [{ name: 'c', cluster: { server: 'https://127.0.0.1:1' } }];
const context = (name, fields = {}) => ({ name, context: { cluster: 'c', ...fields } });

function open(files, options = {}) {
  const folder = folderWith(files);
  vi.stubEnv(
    'KUBECONFIG',
    ['missing', ...Object.keys(files)].map((name) => join(folder, name)).join(delimiter),
  );
  return openContexts(options);
}

afterEach(() => vi.unstubAllEnvs());

test('the first file to name a thing wins, and missing or empty files are skipped', () => {
  const contexts = open({
    empty: '',
    first: { 'current-context': 'a', contexts: [context('a', { namespace: 'first' })], users: null },
    second: {
      'current-context': 'b',
      contexts: [context('a', { namespace: 'second' }), context('b')],
      clusters,
    },
  });
  expect(contexts.list()).toMatchObject([
    { name: 'a', namespace: 'first' },
    { name: 'b', namespace: 'default' },
  ]);
  expect(contexts.client()).toMatchObject({ context: 'a', namespace: 'first' });
  expect(contexts.client()).toBe(contexts.client('a'));
});

test('a chosen namespace applies to the chosen context alone', () => {
  const contexts = open(
    { only: { clusters, contexts: [context('a'), context('b')] } },
    { context: 'b', namespace: 'shop' },
  );
  expect(contexts.list().map(({ namespace }) => namespace)).toEqual(['default', 'shop']);
});

test('with no kubeconfig or no current context, no cluster is guessed', () => {
  expect(() => open({}).client()).toThrow('No cluster is configured');
  expect(() => open({ only: { clusters, contexts: [context('a')] } }).client()).toThrow('no current context');
});

test('a context named "" is current only if no other is, and keeps its settings', () => {
  const only = { clusters, contexts: [context(''), context('a')] };
  const settings = configSchema.parse({ contexts: { '': { readOnly: true } } });
  const contexts = open({ only }, { settings });
  expect(contexts.current).toBe('(unnamed)');
  expect(contexts.list()[0]).toMatchObject({ name: '(unnamed)', readOnly: true });

  const later = { 'current-context': 'a' };
  expect(open({ only, later }, { context: '' }).client().context).toBe('a');
  expect(open({ only, later }, { context: '(unnamed)' }).client().context).toBe('(unnamed)');
});

test('a broken context says why, and leaves the others usable', () => {
  const contexts = open({
    only: {
      clusters: [...clusters, { name: 'bare', cluster: {} }],
      users: [{ name: 'odd', user: { token: [] } }],
      contexts: [
        context('good'),
        context('a', { cluster: 'gone' }),
        context('b', { cluster: 'bare' }),
        context('c', { user: 'odd' }),
      ],
    },
  });
  expect(() => contexts.client('a')).toThrow('no cluster named "gone"');
  expect(() => contexts.client('b')).toThrow('"server"');
  expect(() => contexts.client('c')).toThrow(/user "odd" .* token/);
  expect(contexts.client('good').context).toBe('good');
});

test('a file that is not YAML is named with its line, and not quoted', () => {
  expect(() => open({ bad: 'users:\n  token: secret: x\n' })).toThrow(/bad: it is not valid YAML at line 2$/);
});
