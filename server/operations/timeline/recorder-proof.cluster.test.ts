import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { describePath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { getObject, objectPath } from '#server/cluster/resources/objects.ts';
import { access, apply, client, newNamespace } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployment } from '#test/objects.ts';
import { recorderOf } from './recorder.ts';

const WRITES = Number(process.env.KADASTRE_WRITES ?? 320);
const SEED = Number(process.env.KADASTRE_SEED ?? 20);
const WRITES_A_ROUND = 40;
const LABELS = ['a', 'b', 'c'];
const IMAGE = 'spec.template.spec.containers[api].image';
const WATCH = { path: /watch=true/ };
const PATIENCE = { timeout: 30_000 };

/** Few values, so that writers often agree, and share a field. */
const value = fc.constantFrom('1', '2', '3');
const step = fc.record({
  verb: fc.constantFrom('apply', 'apply', 'update', 'patch', 'scale', 'delete'),
  manager: fc.constantFrom('ann', 'bob', 'cyd'),
  labels: fc.dictionary(fc.constantFrom(...LABELS), value, { maxKeys: 2, noNullPrototype: true }),
  label: fc.constantFrom(...LABELS),
  tag: fc.option(value, { freq: 2 }),
  replicas: fc.integer({ min: 0, max: 4 }),
});

async function perform(ref, { verb, manager, labels, label, tag, replicas }) {
  const path = await objectPath(client, ref);
  const query = { fieldManager: manager };
  const patch = async (type, body, below = []) =>
    (await client.request({ method: 'PATCH', path: [...path, ...below], query, contentType: type, body }))
      .body;
  const spec = tag ? { template: { spec: { containers: [{ name: 'api', image: `api:${tag}` }] } } } : {};
  const { apiVersion, kind, ...name } = ref;
  if (verb === 'apply') {
    // An applier keeps an image once it has the only one, so it always sends one.
    const image = { template: { spec: { containers: [{ name: 'api', image: `api:${tag ?? 1}` }] } } };
    return apply(manager, { apiVersion, kind, metadata: { ...name, labels }, spec: image }, { force: true });
  }
  if (verb === 'patch')
    return patch('application/strategic-merge-patch+json', { metadata: { labels }, spec });
  if (verb === 'delete')
    return patch('application/merge-patch+json', { metadata: { labels: { [label]: null } } });
  const live = await getObject(client, ref);
  if (verb === 'scale') {
    const { metadata } = await patch('application/merge-patch+json', { spec: { replicas } }, ['scale']);
    return {
      metadata: { ...live.metadata, resourceVersion: metadata.resourceVersion },
      spec: { ...live.spec, replicas },
    };
  }
  const metadata = { ...live.metadata, labels, resourceVersion: undefined, managedFields: undefined };
  const body = { ...live, metadata, spec: { ...live.spec, replicas } };
  return (await client.request({ method: 'PUT', path, query, body })).body;
}

/** Read without the code under test. */
const fieldsOf = ({ metadata, spec }) => ({
  ...Object.fromEntries(LABELS.map((key) => [`metadata.labels.${key}`, metadata.labels?.[key]])),
  'spec.replicas': spec.replicas,
  [IMAGE]: spec.template.spec.containers[0].image,
});

const changesBetween = (was, is) =>
  Object.fromEntries(
    Object.keys(is).flatMap((field) => (was[field] === is[field] ? [] : [[field, [was[field], is[field]]]])),
  );

const changesIn = ({ changes }) =>
  Object.fromEntries(changes.map(({ path, before, after }) => [describePath(path), [before, after]]));

test(
  'random writers: each change appears once, in order, and under no wrong name',
  { timeout: 60_000 + WRITES * 200 },
  async () => {
    const namespace = await newNamespace();
    const proxy = await startFaultProxy(access);
    const records = await mkdtemp(join(tmpdir(), 'kadastre-record-'));
    const open = () => openContexts({ kubeconfig: proxy.kubeconfig, records }).client();
    let through = open();
    onTestFinished(async () => {
      await recorderOf(through).stop();
      await Promise.all([proxy.close(), rm(records, { recursive: true })]);
    });

    const subjects = [];
    for (let index = 0; index < 5; index++) {
      const object = await apply('creator', deployment(namespace, undefined, { replicas: 1 }));
      subjects.push({ ref: refOf(object), first: fieldsOf(object), now: fieldsOf(object), writes: [] });
      await recorderOf(through).follow(refOf(object));
    }
    const entriesOf = async ({ ref }) =>
      (await through.record.read({ object: ref }, { limit: 1e6 })).entries.toReversed();
    const replayed = async (subject) => {
      const changes = (await entriesOf(subject)).flatMap((entry) => Object.entries(changesIn(entry)));
      return { ...subject.first, ...Object.fromEntries(changes.map(([field, [, after]]) => [field, after])) };
    };
    async function caughtUp() {
      for (const subject of subjects) {
        await expect
          .poll(() => recorderOf(through).coverage.isRecording({ object: subject.ref }), PATIENCE)
          .toBe(true);
        const last = subject.writes.at(-1);
        const hasLast = async () =>
          (await entriesOf(subject)).some((each) => each.resourceVersion === last.resourceVersion);
        if (last && !last.lost) await expect.poll(hasLast, PATIENCE).toBe(true);
        await expect.poll(() => replayed(subject), PATIENCE).toEqual(subject.now);
      }
    }

    const steps = fc.sample(step, { seed: SEED, numRuns: WRITES });
    /** With `lost`, the cluster will refuse to replay these versions. */
    async function writeSome(lost = false) {
      const writing = subjects.map(async (subject) => {
        for (const each of steps.splice(0, WRITES_A_ROUND / 2 / subjects.length)) {
          const object = await perform(subject.ref, each);
          const changes = changesBetween(subject.now, fieldsOf(object));
          const { resourceVersion } = object.metadata;
          subject.now = fieldsOf(object);
          if (Object.keys(changes).length > 0)
            subject.writes.push({ ...each, changes, resourceVersion, lost, time: Date.now() });
        }
      });
      await Promise.all(writing);
    }
    async function restart(lost) {
      await recorderOf(through).stop();
      await writeSome(lost);
      if (lost) proxy.inject(WATCH, { status: 410 }, 1);
      through = open();
      await recorderOf(through).start();
    }
    const disturbances = [
      () => writeSome(),
      async () => {
        const mend = proxy.inject(WATCH, 'cut');
        proxy.cutOpen(WATCH);
        await writeSome();
        mend();
      },
      () => restart(false),
      async () => {
        proxy.silenceOpen(WATCH);
        await writeSome(true);
        proxy.failOpenWatches(410);
        await expect
          .poll(() => recorderOf(through).coverage.isRecording({ object: subjects[0].ref }), { interval: 5 })
          .toBe(false);
      },
      () => sleep(1000).then(() => writeSome()),
      () => restart(true),
    ];
    for (let round = 0; steps.length > 0; round++) {
      await disturbances[round % disturbances.length]();
      await caughtUp();
      await writeSome();
      await caughtUp();
    }

    const tally = { writes: 0, unknown: 0, onlyRemoved: 0, lost: 0, afterGap: 0, unknownAfterGap: 0 };
    for (const subject of subjects) {
      const entries = await entriesOf(subject);
      const seen = subject.writes.filter(({ lost }) => !lost);
      const isExact = (entry) =>
        seen.some(({ resourceVersion }) => resourceVersion === entry.resourceVersion);
      const exact = entries.filter(isExact);
      expect(exact.map((entry) => [entry.resourceVersion, changesIn(entry)])).toEqual(
        seen.map(({ resourceVersion, changes }) => [resourceVersion, changes]),
      );

      // Naming nobody would never be wrong. Adding a field always leaves a trace.
      const traced = seen.map(({ changes }) =>
        Object.values(changes).some(([before]) => before === undefined),
      );
      expect(exact.filter(({ manager }, index) => traced[index] && !manager)).toEqual([]);

      const state = { ...subject.first };
      for (const entry of entries) {
        for (const [field, [before, after]] of Object.entries(changesIn(entry))) {
          expect(before).toBe(state[field]);
          state[field] = after;
          const writer = subject.writes.findLast(
            ({ changes, resourceVersion }) =>
              field in changes && Number(resourceVersion) <= Number(entry.resourceVersion),
          );
          expect([undefined, writer.manager]).toContain(entry.manager);
        }
      }

      const gaps = await recorderOf(through).coverage.gaps({ object: subject.ref });
      for (const { time } of subject.writes.filter(({ lost }) => lost))
        expect(gaps.some(({ from, to }) => Date.parse(from) <= time && time <= Date.parse(to))).toBe(true);

      const unknown = exact.filter(({ manager }) => !manager);
      tally.writes += seen.length;
      tally.unknown += unknown.length;
      tally.onlyRemoved += unknown.filter(({ changes }) => changes.every(({ op }) => op === 'remove')).length;
      tally.lost += subject.writes.length - seen.length;
      tally.afterGap += entries.length - exact.length;
      tally.unknownAfterGap += entries.filter((entry) => !isExact(entry) && !entry.manager).length;
    }
    if (process.env.KADASTRE_WRITES) process.stdout.write(`${JSON.stringify(tally)}\n`);

    expect(tally.lost).toBeGreaterThan(0);
  },
);
