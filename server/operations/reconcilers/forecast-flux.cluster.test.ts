import { execFile } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { isFailure } from '#core/api/failure.ts';
import { describePath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { previewResume } from '#server/operations/pause/resume-preview.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';
import { binary, hasProgram } from '#test/binaries.ts';
import { client, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { open } from '#test/editing.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';
import { randomEdit, seededChoices } from '#test/random-edits.ts';

// Flux's own build and apply code judges our forecasts. The stand-in only makes the first apply.

const EDITS = Number(process.env.KADASTRE_FLUX_EDITS ?? 24);
const SEED = Number(process.env.KADASTRE_SEED ?? 1);
/** Each edit has an object of its own, so that one run of Flux judges a whole round. */
const ROUND = 24;

const env = (...names) => names.map((name) => ({ name, value: name.toLowerCase() }));
const KINDS = [
  (namespace) =>
    deployment(
      namespace,
      [
        {
          name: 'api',
          image: 'shop/api:1',
          args: ['--port', '80'],
          env: env('MODE', 'REGION'),
          ports: [{ name: 'http', containerPort: 80 }],
          resources: { limits: { memory: '256Mi' } },
        },
        { name: 'proxy', image: 'shop/proxy:1' },
      ],
      { replicas: 2 },
    ),
  (namespace) => configMap(namespace, { mode: 'git', size: '1' }, { labels: { tier: 'web' } }),
  (namespace) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { namespace },
    spec: {
      clusterIP: 'None',
      selector: { app: 'web' },
      ports: [
        { name: 'http', port: 80, targetPort: 3000 },
        { name: 'metrics', port: 9090 },
      ],
    },
  }),
];

/** What Flux would do to each object: "drifted", "skipped", "failed", or "unchanged". */
async function fluxDiff(namespace, objects) {
  const folder = await mkdtemp(join(dirname(kubeconfig), 'flux-'));
  const last = {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { namespace, name: 'last' },
  };
  await writeFile(join(folder, 'apps.yaml'), [...objects, last].map((each) => writeYaml(each)).join('---\n'));
  const args = ['diff', 'kustomization', 'apps', '--path', folder, '--progress-bar=false'];
  const target = ['--kubeconfig', kubeconfig, '--namespace', namespace];
  // It exits with 1 for a drift.
  const { stdout, stderr } = await promisify(execFile)(binary('flux'), [...args, ...target], {
    env: { HOME: folder },
  }).catch((error) => error);
  const output = stdout + stderr;
  const said = (name) =>
    new RegExp(`/${name} (?:dry-run )?(drifted|skipped|failed|created)`).exec(output)?.[1];
  // A run with failures may report nothing else, so the other objects get one of their own.
  const valid = objects.filter(({ metadata }) => said(metadata.name) !== 'failed');
  if (valid.length < objects.length) {
    const others = await fluxDiff(namespace, valid);
    return (object) => (valid.includes(object) ? others(object) : 'failed');
  }
  // Silence means "unchanged" only from a run that got to the end.
  expect(said('last'), output).toBe('created');
  return ({ metadata }) => said(metadata.name) ?? 'unchanged';
}

/** What Flux may report of an object whose changes have these verdicts, or nothing if we made no claim. */
function expectedOf(changes) {
  const verdicts = new Set(changes.map(({ forecast }) => forecast.verdict));
  if (verdicts.has('blocks')) return 'failed';
  if (verdicts.has('reverted')) return 'drifted';
  return verdicts.has('unknown') ? undefined : 'unchanged';
}

/** The pause's own marks, which would make the edit a resume. */
const marksOf = ({ metadata }) =>
  Object.entries({ ...metadata.labels, ...metadata.annotations })
    .filter(([key]) => /^kadastre\/|\/reconcile$/.test(key))
    .join();

function editBesidePause(draft, choices) {
  const edited = structuredClone(draft);
  randomEdit(edited, choices);
  if (marksOf(edited) !== marksOf(draft)) return;
  for (const key of Object.keys(draft)) delete draft[key];
  Object.assign(draft, edited);
}

/** Tries random edits until the cluster takes one that changes something. */
async function editAtRandom(object, choices, as) {
  for (;;) {
    const result = await (
      await open(object, as)
    )
      .save((draft) => editBesidePause(draft, choices))
      .catch((error) => {
        if (!isFailure(error, 'invalid')) throw error;
      });
    if (result?.changes.length > 0) return result.changes;
  }
}

/** Both leave the stand-in unable to touch these objects again, even when a resume wakes it. */
const SETUPS = {
  async 'is not read'(namespace, objects) {
    await deployFromGit(client, namespace, objects);
    await kubectl(['-n', namespace, 'delete', 'configmap/git']);
    return client;
  },
  async 'is read'(namespace, objects) {
    const text = objects.map((each) => writeYaml(each)).join('---\n');
    const { repository, stop } = await deployFromRepository(client, namespace, { 'apps/apps.yaml': text });
    stop();
    const reading = { ...client, repositories: repository.repositories };
    // An edit does not wait for the build.
    await previewResume(reading, refOf(objects[0]));
    return reading;
  },
};

async function playRound(setUp, choices, judge) {
  const namespace = await newNamespace();
  const objects = Array.from({ length: ROUND }, (_, index) => {
    const object = KINDS[index % KINDS.length](namespace);
    object.metadata.name = `object-${index}`;
    return object;
  });
  const as = await setUp(namespace, objects);

  const cases = [];
  for (const [index, object] of objects.entries()) {
    const paused = index % 2 === 1;
    if (paused) await pauseObject(client, refOf(object), { switch: 'flux-object' });
    cases.push({ object, paused, edited: await editAtRandom(object, choices, as) });
  }
  const now = await fluxDiff(namespace, objects);
  for (const { object, paused, edited } of cases) {
    const expected = expectedOf(edited);
    if (!paused) judge('running', edited, edited, expected, now(object));
    // During a pause, "blocks" speaks of the first apply after it.
    else
      judge(
        'paused',
        edited,
        edited,
        ['unchanged', 'failed'].includes(expected) ? 'skipped' : expected,
        now(object),
      );
  }

  const resumed = [];
  for (const { object, edited } of cases.filter(({ paused }) => paused)) {
    resumed.push({ object, edited, changes: (await previewResume(as, refOf(object))).changes });
    await resumeObject(client, refOf(object), {});
  }
  const after = await fluxDiff(namespace, objects);
  for (const { object, edited, changes } of resumed) {
    const foreseen = edited.map(({ forecast }) => ({
      forecast: { ...forecast, verdict: forecast.afterResume ?? forecast.verdict },
    }));
    judge('foreseen', edited, foreseen, expectedOf(foreseen), after(object));
    judge('resumed', edited, changes, expectedOf(changes), after(object));
  }
}

test.skipIf(!hasProgram('flux')).for(Object.keys(SETUPS))(
  `on ${EDITS} random edits, the forecast agrees with flux diff kustomization when the source %s`,
  { timeout: 120_000 + EDITS * 5000 },
  async (source) => {
    const choices = seededChoices(SEED);
    const tally = {};
    const disagreements = [];
    function judge(stage, edited, changes, expected, actual) {
      const key = `${stage}: we said ${expected ?? 'unknown'}, Flux ${actual}`;
      tally[key] = (tally[key] ?? 0) + 1;
      const mayGuess = source === 'is not read';
      const guesses = changes.some(({ forecast }) => forecast.verdict === 'unknown');
      if (guesses ? mayGuess && [undefined, actual].includes(expected) : expected === actual) return;
      const edits = edited.map(({ op, path }) => `${op} ${describePath(path)}`);
      disagreements.push([key, ...edits, ...changes.map(({ forecast }) => forecast.reason)].join(' | '));
    }
    for (let done = 0; done < EDITS; done += ROUND) await playRound(SETUPS[source], choices, judge);

    if (process.env.KADASTRE_FLUX_EDITS) console.table(tally);
    expect(disagreements).toEqual([]);
    // Saying "unknown" throughout would never disagree.
    expect(Object.keys(tally)).toEqual(
      expect.arrayContaining([
        'running: we said drifted, Flux drifted',
        'running: we said unchanged, Flux unchanged',
        'paused: we said skipped, Flux skipped',
        'resumed: we said drifted, Flux drifted',
        'resumed: we said unchanged, Flux unchanged',
      ]),
    );
  },
);
