import { expect, test } from 'vitest';
import { manifestOf, withServerState } from '#core/object/manifest.ts';
import { planPause } from './plan-pause.ts';
import { planResume } from './plan-resume.ts';
import { recordedOn } from './record.ts';

const row = {
  id: 'deep',
  kind: 'stop',
  kinds: {},
  field: '/spec/policy/sync/paused',
  value: true,
  effect: '',
};
const live = { apiVersion: 'x/v1', kind: 'X', metadata: { name: 'x', uid: 'u' }, spec: {} };
const need = { apiVersion: 'x/v1', kind: 'X', name: 'x', uid: 'u' };
const alice = { by: 'alice', reason: 'hotfix', since: '2026-01-02T03:04:05Z' };

const pause = (object, pauser = alice, needed = need) =>
  withServerState(planPause(object, row, pauser, needed).manifest, live);

test('the stored format', () => {
  const { labels, annotations } = pause(live).metadata;
  expect(labels).toEqual({ 'kadastre/paused': 'true' });
  expect(JSON.parse(annotations['kadastre/pause'])).toEqual({
    v: 1,
    uid: 'u',
    switches: {
      deep: { ...alice, for: [need], field: row.field, value: true, previous: { absent: '/spec/policy' } },
    },
  });
});

test('a resume needs only the record, and removes the parents that the pause made', () => {
  expect(planResume(pause(live), 'deep', undefined).manifest).toEqual(manifestOf(live));
});

test('a parent that someone has used since is kept', () => {
  const paused = pause(live);
  paused.spec.policy.retries = 3;
  expect(planResume(paused, 'deep', row).manifest.spec).toEqual({ policy: { retries: 3 } });
});

test("a second user's reason is not put under the first one's name", () => {
  const twice = pause(pause(live), { by: 'bob', reason: 'other', since: '2026-02-02T00:00:00Z' });
  expect(recordedOn(twice).get('deep')).toMatchObject(alice);
});

test('a reason that another user adds later bears their name', () => {
  const bare = pause(live, { ...alice, reason: undefined });
  const amended = pause(bare, { by: 'bob', reason: 'outage', since: '2026-02-02T00:00:00Z' });
  expect(recordedOn(amended).get('deep')).toMatchObject({ by: 'alice', reason: 'outage (added by bob)' });
});

test('a pause for two edits ends when both have failed', () => {
  const forEdit = (object, id) => pause(object, alice, { ...need, edits: [id] });
  const fail = (object, edit) =>
    withServerState(
      planResume(object, 'deep', row, { edit, only: ({ edits }) => edits.includes(edit) }).manifest,
      live,
    );
  const once = fail(forEdit(forEdit(live, 'a'), 'b'), 'a');
  expect(once.spec.policy.sync.paused).toBe(true);
  expect(manifestOf(fail(once, 'b'))).toEqual(manifestOf(live));
});

test('keys that a later release adds to version 1 survive', () => {
  const paused = pause(live);
  const { annotations } = paused.metadata;
  annotations['kadastre/pause'] = annotations['kadastre/pause'].replace('"by"', '"ticket":7,"by"');
  expect(recordedOn(pause(paused)).get('deep').ticket).toBe(7);
});

test('too many held paths are left out, rather than overflow the annotation', () => {
  const reconciler = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`f:key-${index}`, {}]));
  const paused = pause(live, alice, { ...need, held: { reconciler, others: {} } });
  expect(recordedOn(paused).get('deep').for).toEqual([need]);
});
