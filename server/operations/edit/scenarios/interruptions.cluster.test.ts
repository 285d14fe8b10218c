import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { isFailure } from '#core/api/failure.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import { pausesOn } from '#core/survey/paused.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { startCli } from '#test/cli.ts';
import { access, client, newNamespace } from '#test/cluster.ts';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { JOBS, newChain } from '#test/interruptible.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';

const OPERATIONS = { edit: editObject, pause: pauseObject, resume: resumeObject };
/** Discovery, schemas and the user's name are cached, and an Event may be sent late, so those depend on the time. */
const OWN_REQUESTS = { path: /\/namespaces\/(?![^/]+\/events)/ };

let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

async function newProxy() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

async function setUp(job) {
  const chain = await newChain(namespace);
  const pristine = await chain.look();
  const before = job.prepare ? await job.prepare(chain).then(chain.look) : pristine;
  const run = (as) => OPERATIONS[job.verb](as, chain.ref, job.body(chain));
  return { ...chain, job, pristine, before, run };
}

/** The requests that a job makes when nothing goes wrong. */
async function requestsOf(job, proxy) {
  const { run, remove } = await setUp(job);
  const requests = [];
  const stop = proxy.inject({ ...OWN_REQUESTS, when: (request) => requests.push(request) < 0 }, 'cut');
  await run(proxy.client).finally(stop);
  await remove();
  return requests.map(({ method, url }) => ({ writes: method === WRITE.method && WRITE.path.test(url) }));
}

/** Whatever became of a job: no switch is on without its record, and a second run and a resume leave no trace. */
async function expectRecovery({ job, ref, run, look, remove, pristine }, state, where) {
  expect.soft(state.recorded, where).toEqual(expect.arrayContaining(state.on));
  await run(client);
  let end = await look();
  expect.soft(end, where).toMatchObject(job.done);
  if (end.on.length > 0) end = await resumeObject(client, ref, {}).then(look);

  const edit = ({ manifest, claims }) => ({
    manifest: { ...manifest, data: undefined },
    claims: claims.filter((claim) => !claim.includes('f:data')),
  });
  const compared = ({ exact }) => (job.verb === 'edit' ? exact.map(edit) : exact);
  expect.soft(compared(end), where).toEqual(compared(pristine));
  await remove();
}

const isDone = ({ done }, state) =>
  Object.keys(done).every((key) => String(state[key]) === String(done[key]));

function expectTrueAnswer(job, { reply, error }, before, after, where) {
  if (reply && !isDone(job, after)) {
    expect.soft(reply.warnings.join(), where).toMatch(/could not be read.*resume again/);
  }
  if (reply?.switches && job.verb === 'pause') {
    expect.soft(reply.switches, where).toContainEqual(expect.objectContaining({ pause: expect.anything() }));
  }
  if (!error) return;
  expect.soft(isFailure(error, 'unavailable'), `${where}: ${error.message}`).toBe(true);
  const admits = (pattern) => expect.soft(error.message, where).toMatch(pattern);
  if (after.edited) admits(/may or may not have been made/);
  if (String(after.on) !== String(before.on))
    admits(/may or may not|pause .*stays|resume it yourself|resume again/);
  if (error.message.includes('was taken back')) expect.soft(after.on, where).toEqual([]);
}

/** What befalls the chosen request, and which of the later ones share its fate. */
const OUTAGE = { name: 'cut, as is all that follows', fault: 'cut', later: 'all' };
const READ_FAULTS = [OUTAGE, { name: 'its reply dropped each time', fault: 'drop-reply', later: 'repeats' }];
const WRITE_FAULTS = [
  OUTAGE,
  { name: 'cut once', fault: 'cut' },
  { name: 'its reply dropped once', fault: 'drop-reply' },
  { name: 'its reply dropped, and all that follows cut', fault: 'drop-reply', later: 'all' },
];

const lineOf = ({ method, url }) => `${method} ${url}`;

/** Runs a job while one of its requests fails. */
async function runSpoilt(proxy, { run }, index, { fault, later }) {
  let count = 0;
  let chosen;
  const isChosen = (request) => count++ === index && Boolean((chosen = lineOf(request)));
  const stops = [
    proxy.inject({ ...OWN_REQUESTS, when: isChosen }, fault),
    proxy.inject({ when: (request) => later === 'repeats' && lineOf(request) === chosen }, fault),
    proxy.inject({ when: () => later === 'all' && chosen !== undefined }, 'cut'),
  ];
  const answer = await run(proxy.client).then(
    (reply) => ({ reply }),
    (error) => ({ error }),
  );
  for (const stop of stops) stop();
  return { ...answer, chosen };
}

test.each(JOBS)('$name gives a true answer and can be finished, whichever request fails', async (job) => {
  const proxy = await newProxy();
  const requests = await requestsOf(job, proxy);
  expect(requests).toContainEqual({ writes: true });

  let subject = await setUp(job);
  for (const [index, { writes }] of requests.entries()) {
    for (const fault of writes ? WRITE_FAULTS : READ_FAULTS) {
      const answer = await runSpoilt(proxy, subject, index, fault);
      const where = `request ${index + 1} of ${requests.length} (${answer.chosen}), ${fault.name}`;
      const after = await subject.look();
      expect(answer.chosen, where).toBeDefined();
      expectTrueAnswer(job, answer, subject.before, after, where);
      // A single fault is no reason to fail.
      expect.soft(fault.later ? undefined : answer.error, where).toBeUndefined();
      if (isDeepStrictEqual(after, subject.before)) continue;
      await expectRecovery(subject, after, where);
      subject = await setUp(job);
    }
  }
  await subject.remove();
});

test.each([
  { broken: 'a pause of two', left: ['root'], surveyed: [], next: [resumeObject] },
  { broken: 'a resume', left: ['map'], surveyed: [{ resuming: true }], next: [pauseObject, resumeObject] },
])('after $broken broke off, the user may go the other way', async ({ broken, left, surveyed, next }) => {
  const proxy = await newProxy();
  const { run, ref, look, remove, pristine } = await setUp(JOBS.find(({ name }) => name === broken));
  let writes = 0;
  proxy.inject({ ...WRITE, when: () => ++writes > 1 }, 'cut');
  await expect(run(proxy.client)).rejects.toThrow('again to finish');
  expect((await look()).recorded).toEqual(left);
  expect(pausesOn(await getObject(client, ref), SWITCHES, 0)).toMatchObject(surveyed);
  for (const operation of next) await operation(client, ref, {});
  expect(await look()).toEqual(pristine);
  await remove();
});

test('every job can be finished after Kadastre is killed at any of its writes', async () => {
  const proxy = await newProxy();
  const { child, output, ended } = startCli(['--kubeconfig', proxy.kubeconfig, '--port=0', '--no-open']);
  onTestFinished(() => void child.kill());
  // Apart, so that the dashboard's own writes, such as ending a pause whose time is up, are not counted as a job's.
  const counting = await newProxy();
  const cases = [];
  for (const job of JOBS) {
    const writes = (await requestsOf(job, counting)).filter((request) => request.writes);
    expect(writes, job.name).not.toEqual([]);
    for (const index of writes.keys()) cases.push({ ...(await setUp(job)), index });
  }
  await expect.poll(() => output.stdout).toContain('#token=');
  const [url, token] = output.stdout.trim().split('#token=');

  // One process runs them all. Each is held just after its own write, so one kill ends each at that point.
  const replies = cases.map(({ id, index, job, ref, edit }) => {
    let count = 0;
    proxy.inject(
      { ...WRITE, when: (request) => request.url.includes(id) && count++ === index },
      'hold-reply',
    );
    const route = `${url}api/v1/contexts/${client.context}/object/${job.verb}`;
    return fetch(`${route}?${new URLSearchParams(ref).toString()}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(job.body({ edit })),
    }).catch(() => 'no reply');
  });
  await expect.poll(proxy.countHeld).toBe(cases.length);
  child.kill('SIGKILL');
  await ended;
  expect(new Set(await Promise.all(replies))).toEqual(new Set(['no reply']));

  await pMap(
    cases,
    async (each) =>
      expectRecovery(each, await each.look(), `${each.job.name}, killed at write ${each.index + 1}`),
    { concurrency: 4 },
  );
});
