import { expect, test } from 'vitest';
import { kustomizationDeploys, helmReleaseDeploys } from '#core/reconcilers/flux/deploys.ts';
import { applicationDeploys } from '#core/reconcilers/argocd/deploys.ts';
import { entriesOf, NOW } from '#test/timeline-steps.ts';
import { foldScaling } from './fold.ts';
import { mergeAccounts } from './merge.ts';
import { runsOf } from './remembered/deploys.ts';
import { eventNotes } from './remembered/events.ts';

const COMMIT = 'a'.repeat(40);
const secondsAgo = (seconds) => new Date(NOW - seconds * 1000).toISOString();
const merge = (recorded, recollections, signatures = []) =>
  mergeAccounts({ recorded, recollections, signatures, notes: [] });
const remembered = (origin, script, more = {}) =>
  entriesOf(script).map((entry) => ({
    entry: {
      ...entry,
      id: origin + entry.id,
      origin,
      resourceVersion: undefined,
      revision: Number(entry.id),
      ...more,
    },
  }));

test('writes within one second pair off with their rollouts in order', () => {
  const recorded = entriesOf('1 a=2 b=1 c=2', { stepMs: 0 });
  const merged = merge(recorded, remembered('rollout', '1 ?=2 ?=1 ?=2', { time: secondsAgo(0) }));
  expect(merged.map(({ manager, revision }) => `${manager}${revision}`)).toEqual(['c3', 'b2', 'a1']);
});

test.each([
  ['another value', remembered('release', '1 helm=3')],
  ['another value before', remembered('release', '5 helm=2')],
  ['another manager', remembered('release', '1 ci=2')],
  ['another time', remembered('release', '1 helm=2', { time: secondsAgo(60) })],
  ['another object', remembered('release', '1 helm=2', { uid: 'other' })],
])('an account with %s keeps its own entry', (_, recollections) => {
  const recorded = entriesOf('1 helm=2');
  expect(merge(recorded, remembered('release', '1 helm=2'))).toHaveLength(1);
  expect(merge(recorded, recollections)).toHaveLength(2);
});

test('the rollouts in a gap take the place of their sum, but only if they add up to it', () => {
  const sum = entriesOf('1 ?=3').map((entry) => ({ ...entry, from: secondsAgo(3600) }));
  const origins = (script) => merge(sum, remembered('rollout', script)).map(({ origin }) => origin);
  expect(origins('1 ?=2 ?=3')).toEqual(['rollout', 'rollout']);
  expect(origins('2 ?=3').toSorted()).toEqual(['recorded', 'rollout']);
});

test('a writer that the record could not name stays unknown', () => {
  expect(merge(entriesOf('1 ?=-'), remembered('release', '1 helm=-'))).toMatchObject([
    { manager: undefined },
  ]);
});

test("a user is joined to the version that their Event names, and never to another's write", () => {
  const signed = (resourceVersion) => ({
    pointers: ['/spec/replicas'],
    entry: { ...remembered('event', '1 kadastre=2')[0].entry, changes: [], resourceVersion, user: 'ops' },
  });
  const users = (script, version) => merge(entriesOf(script), [], [signed(version)]).map(({ user }) => user);
  expect(users('1 kadastre=2 kadastre=3', '1')).toEqual([undefined, 'ops']);
  expect(users('1 ci=2', '7')).toEqual(['ops', undefined]);
  expect(merge(entriesOf('1 ?=2'), [], [signed('1')])).toMatchObject([{ manager: 'kadastre', user: 'ops' }]);
});

test('a burst of Events is one note, and while recording only warnings are', () => {
  const event = (type, seconds) => ({
    type,
    reason: type,
    message: `${seconds}`,
    lastTimestamp: secondsAgo(seconds),
  });
  const events = [...[900, 600, 590, 10].map((seconds) => event('Normal', seconds)), event('Warning', 5)];
  expect(eventNotes(events, [{ to: secondsAgo(100) }]).map(({ note }) => note)).toEqual([
    'Normal: 900',
    'Normal (last of 2): 590',
    'Warning: 5',
  ]);
});

const reconciler = (kind, history) => ({
  kind,
  metadata: { name: 'apps', uid: 'apps' },
  status: { history },
});

test("Argo CD's sync gives its commit and its user to the write that it made, and stands alone otherwise", () => {
  const app = reconciler('Application', [
    { id: 0, revision: 'b'.repeat(40), deployedAt: secondsAgo(600) },
    {
      id: 1,
      revision: COMMIT,
      deployStartedAt: secondsAgo(1),
      deployedAt: secondsAgo(-90),
      initiatedBy: { username: 'ops' },
    },
  ]);
  const runs = runsOf(app, 'argocd', applicationDeploys(app), [{ metadata: { uid: 'web' } }]);
  expect(merge(entriesOf('1 argocd=2 ci=3'), runs)).toMatchObject([
    { manager: 'ci' },
    { manager: 'argocd', commit: { id: COMMIT }, user: 'ops' },
    { origin: 'reconciler', note: 'Application apps synced to bbbbbbb.' },
  ]);
});

test("Flux's snapshot names the commit of a change only until a later run writes over it", () => {
  const snapshot = (totalReconciliations, lastReconciledStatus) => ({
    totalReconciliations,
    lastReconciledStatus,
    metadata: { revision: `main@sha1:${COMMIT}` },
  });
  const history = [snapshot(1, 'HealthCheckFailed'), snapshot(9, 'ReconciliationSucceeded')];
  expect(kustomizationDeploys(reconciler('Kustomization', history))).toMatchObject([
    { commit: COMMIT, summary: 'Kustomization apps ended in HealthCheckFailed with main@aaaaaaa.' },
    {
      commit: undefined,
      summary: 'Kustomization apps applied new manifests, which it last built from main@aaaaaaa.',
    },
  ]);
  const release = {
    version: 4,
    chartName: 'shop',
    chartVersion: '2.0.0',
    status: 'failed',
    lastDeployed: secondsAgo(5),
  };
  expect(helmReleaseDeploys(reconciler('HelmRelease', [release]))).toMatchObject([
    { time: secondsAgo(5), summary: 'HelmRelease apps failed to deploy the chart shop 2.0.0 as revision 4.' },
  ]);
});

test("an autoscaler's steps fold, up to another's change or a long calm", () => {
  const writer = { manager: 'kube-controller-manager', operation: 'Update', subresource: 'scale' };
  const fold = (script, options?) =>
    foldScaling(
      entriesOf(script, options).map((entry) => (entry.manager === 'hpa' ? { ...entry, writer } : entry)),
    );
  const values = (entries) =>
    entries.map(({ changes: [{ before, through = [], after }] }) => [before, ...through, after].join(''));

  expect(values(fold('3 hpa=4 hpa=5 hpa=7 hpa=6 ci=2 ci=1 hpa=3 hpa=4'))).toEqual([
    '134',
    '21',
    '62',
    '34576',
  ]);
  expect(fold('3 hpa=4 hpa=5 hpa=7')).toMatchObject([
    { id: '1', folded: 3, from: secondsAgo(4), time: secondsAgo(0) },
  ]);
  expect(values(fold('3 hpa=4 hpa=5', { stepMs: 2 * 3_600_000 }))).toEqual(['45', '34']);
});
