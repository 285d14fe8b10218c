import { expect, test } from 'vitest';
import { foldChanges, foldLines } from './fold.ts';
import { pauseOffers } from './pause-offers.ts';
import { hasNothingNew } from './resume-risks.ts';
import { tally } from './tally.ts';

const refTo = (name, kind = 'Deployment') => ({ apiVersion: 'apps/v1', kind, namespace: 'shop', name });
const FLUX = { manager: 'kustomize-controller', operation: 'Apply' };

function scaled(name, change = {}) {
  const forecast = { verdict: 'stays', reason: 'Nothing reconciles it.' };
  const changes = [
    { path: ['f:spec', 'f:replicas'], before: 1, after: 5, takenFrom: [], forecast, ...change },
  ];
  return { ref: refTo(name), status: 'previewed', result: { changes } };
}
const folded = (...outcomes) =>
  foldChanges(outcomes).map(
    ({ members, varies }) => members.map(({ ref }) => ref.name).join('') + (varies ? '~' : ''),
  );

test('like changes fold, even from different short values', () => {
  expect(folded(scaled('a'), scaled('b'))).toEqual(['ab']);
  expect(folded(scaled('a'), scaled('b', { before: undefined }), scaled('c'))).toEqual(['abc~']);
});

test('a card lists each earlier value once, with those that have it', () => {
  const [{ members }] = foldChanges([
    scaled('a'),
    scaled('b', { before: 3 }),
    scaled('c'),
    scaled('d', { before: undefined }),
  ]);
  expect(foldLines(members, ({ name }) => name).map(({ sign, text }) => `${sign} ${text}`)).toEqual([
    '- 1  # a, c',
    '- 3  # b',
    '  # not set in d',
    '+ 5',
  ]);
});

test.each([
  { after: 6 },
  { path: ['f:spec', 'f:minReadySeconds'] },
  { before: { large: true } },
  { before: 'long'.repeat(50) },
  { note: 'The cluster fills in defaults.' },
  { forecast: { verdict: 'reverted', reason: 'Nothing reconciles it.' } },
])('a change that reads differently has its own card: %j', (change) => {
  expect(folded(scaled('a'), scaled('b', change))).toEqual(['a', 'b']);
});

test('one yes never takes from two sets of owners, and conflicts come first', () => {
  const [flux, later, helm] = [FLUX, { ...FLUX, time: 'later' }, { ...FLUX, manager: 'helm' }].map(
    (owner) => ({ takenFrom: [owner] }),
  );
  expect(folded(scaled('a'), scaled('b', flux), scaled('c', helm), scaled('d', later))).toEqual([
    'bd',
    'c',
    'a',
  ]);
});

function under(name, parent, wide = {}) {
  const own = { id: 'object', on: refTo(name), subject: 'Flux for this object' };
  const all = {
    id: 'suspend',
    on: refTo(parent, 'Kustomization'),
    subject: `Kustomization ${parent}`,
    ...wide,
  };
  return { ref: refTo(name), status: 'previewed', switches: [own, all] };
}
const offered = (...outcomes) => pauseOffers(outcomes).map(({ subject }) => subject);

test('objects with one reconciler are offered one pause first', () => {
  const outcomes = [under('a', 'apps'), under('b', 'apps'), scaled('loose')];
  expect(offered(...outcomes)).toEqual(['Kustomization apps', '2 objects one by one']);
  expect([...pauseOffers(outcomes)[0].switches.keys()]).toEqual(['Deployment shop/a', 'Deployment shop/b']);
});

test('a reconciler is not stopped for one object, in another context, or first where that does harm', () => {
  expect(offered(scaled('loose'))).toEqual([]);
  expect(offered(under('a', 'apps'), under('b', 'infra'))).toEqual(['2 objects one by one']);
  expect(offered(...['a', 'b'].map((name) => under(name, 'apps', { context: 'hub' })))).toEqual([
    '2 objects one by one',
  ]);
  expect(offered(...['a', 'b'].map((name) => under(name, 'apps', { harm: 'Loses.' })))).toEqual([
    '2 objects one by one',
    'Kustomization apps',
  ]);
});

test('an object that shares its reconciler with no other keeps its own switch, and the offer names both', () => {
  expect(offered(under('a', 'apps'), under('b', 'apps'), under('c', 'infra'))[0]).toBe(
    'Kustomization apps and Deployment c',
  );
});

test('the tally accounts for every object', () => {
  const outcomes = ['done', 'done', 'moved', 'failed', 'unconfirmed', 'skipped'].map((status) => ({
    status,
  }));
  expect(tally('Changed', outcomes, 6)).toBe(
    'Changed 2 of 6 objects. 1 changed by someone else, 1 not written, 1 not confirmed, 1 left out.',
  );
});

test('only the forecast of an object that has left a pause may differ from the review', () => {
  const review = (verdict, live = 'fix', unread = []) => ({
    changes: [{ ref: refTo('a'), path: ['f:data'], live, forecast: { verdict } }],
    recreates: [],
    unread,
  });
  const [first, left] = [review('stays'), [refTo('a')]];
  expect(hasNothingNew(review('unknown'), first, left)).toBe(true);
  expect(hasNothingNew(review('unknown'), first, [refTo('b')])).toBe(false);
  expect(hasNothingNew(review('unknown', 'another fix'), first, left)).toBe(false);
  expect(hasNothingNew(review('stays', 'fix', ['Secrets']), first, left)).toBe(false);
});
