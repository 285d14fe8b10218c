import { once } from 'node:events';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { routes } from '#core/api/routes.ts';
import { stringifyJson } from '#core/json/text.ts';
import { refOf } from '#core/object/identity.ts';
import { configDefinition } from '#sandbox/samples/cluster-api-definitions.ts';
import { mergePatch } from '#sandbox/writes.ts';
import { hasProgram } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, installCrd, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { makeRepository } from '#test/git.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { secret } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';

const MARKER = 'marker-0f-a-secret-value';
const ENCODED = Buffer.from(MARKER).toString('base64');
const server = await startTestServer();
afterAll(() => server.close());

async function sentOn(topic, query): Promise<string> {
  const protocols = [`bearer.${Buffer.from(server.token).toString('base64url')}`, 'kadastre.v1'];
  const socket = new WebSocket(`${server.url}api/v1/socket`, protocols);
  let received = '';
  socket.on('message', (data: Buffer) => {
    received += data.toString();
    socket.send(JSON.stringify({ type: 'ack', id: 0 }));
  });
  await once(socket, 'open');
  const subscribe = { type: 'subscribe', id: 0, topic, query: { context: client.context, ...query } };
  socket.send(JSON.stringify(subscribe));
  await expect.poll(() => received).toContain(query.name);
  // What the list brought and what the watch brings take different paths.
  const label = { metadata: { labels: { followed: topic } } };
  await mergePatch(client, { ...query, metadata: query }, label, { manager: `follower-of-${topic}` });
  await expect.poll(() => received).toContain(`follower-of-${topic}`);
  socket.terminate();
  return received;
}

/** A call that must fail with this code. Any other call must succeed, or its reply would prove nothing. */
const refused = (code, input) => ({ ...input, refusal: code });

/** A bootstrap config whose Secret has the marker as its data, so that the check must read it. */
async function bootstrapConfig(namespace: string) {
  const metadata = { namespace, name: 'join' };
  await installCrd(configDefinition('bootstrap.marker.test', 'MarkedConfig'));
  const data = { apiVersion: 'v1', kind: 'Secret', metadata, data: { value: ENCODED } };
  await kubectl(['apply', '-f', '-'], JSON.stringify(data));
  const config = await apply('test', {
    apiVersion: 'bootstrap.marker.test/v1',
    kind: 'MarkedConfig',
    metadata,
  });
  await mergePatch(
    client,
    config,
    { status: { dataSecretName: 'join' } },
    { manager: 'test', subresource: 'status' },
  );
  return refOf(config);
}

test("a Secret's value is in no route's reply, the socket, the log or a command's output, until it is revealed", async () => {
  const namespace = await newNamespace();
  const manifest = secret(namespace, { data: { password: ENCODED } });
  const { ref: application, reconcile } = await deployFromGit(client, namespace, [manifest], {
    interval: '1h',
  });
  manifest.metadata.annotations = { hint: `user:${MARKER}@db` };
  await kubectl(['apply', '-f', '-'], JSON.stringify(manifest));
  const query = refOf(manifest);
  const config = await bootstrapConfig(namespace);
  const { uid } = (await live(manifest)).metadata;
  const { yaml: base } = await server.call('GET /object', { query });

  const edit = (draft, options = {}) => ({ query, body: { uid, base, draft, ...options } });
  const merge = (patch, options = {}) => ({ query, body: { change: { merge: patch }, ...options } });
  const fresh = stringifyJson(secret(namespace, { stringData: { password: MARKER } }));
  const malformed = [`data: {a: [${MARKER}]}`, `stringData: {a: "${MARKER}}`, `stringData: {a: *${MARKER}}`];
  const typo = `typo: ${MARKER}`;
  const broken = [...malformed, typo];
  const withData = (tail) => `${base.replace(/^data:\n.*\n/m, '')}${tail}\n`;
  const bundles = (text) =>
    [{ dryRun: true }, {}, { forceConflicts: true }].map((options) => ({
      body: { ...options, name: 'marked', namespace, files: [{ name: 'a', text }] },
    }));

  /** A route that is added must be added here. Routes that change the Secret come last. */
  const calls = {
    'GET /discovery': [{}],
    'GET /find': [{ query: { name: query.name, namespace } }],
    'GET /access': [{ query: { ...query, verb: 'patch' } }],
    'GET /schema': [{ query: { apiVersion: 'v1', kind: 'Secret' } }],
    'GET /object/scheduling': [refused('invalid', { query })],
    'GET /scheduling/nodes': [{}],
    'GET /scheduling/pods': [{ query: { node: 'simulated-general-1' } }],
    'GET /object/comparison': [
      { query: { ...query, with: 'namesake' } },
      refused('not-found', { query: { ...query, with: 'source' } }),
    ],
    'GET /object/related': [{ query }],
    'GET /object/pauses': [{ query }],
    'GET /handover': [{ query: { namespace, secrets: 'true' } }],
    'GET /problems': [{ query: { namespace } }],
    'GET /survey': [{ query: { namespace, secrets: 'true' } }],
    'GET /object': [{ query }],
    'GET /object/ownership': [{ query }],
    'GET /object/unremovable': [{ query }],
    'GET /object/source/status': [{ query }],
    // The next test gives these a source that can be read.
    'GET /object/source': [refused('not-found', { query })],
    'GET /object/source/file': [refused('not-found', { query: { ...query, file: 'apps.yaml' } })],
    'POST /commit/preview': [refused('not-found', { body: { objects: [{ ref: query }] } })],
    'POST /commit': [refused('not-found', { body: { objects: [{ ref: query }] } })],
    'GET /object/rollout': [{ query }],
    'GET /object/summary': [refused('invalid', { query })],
    'GET /object/usage': [refused('invalid', { query })],
    'GET /object/bootstrap': [refused('invalid', { query }), { query: config }],
    'GET /object/reconcilers': [{ query }],
    'GET /object/events': [{ query: { ...query, uid } }],
    'GET /object/deletion': [{ query }],
    'POST /object/reveal': [refused('not-found', { query, body: { key: 'missing' } })],
    'POST /object/create': [
      { body: { yaml: fresh } },
      refused('exists', { body: { yaml: fresh } }),
      ...broken.map((tail) =>
        refused('invalid', { body: { yaml: withData(tail).replaceAll(query.name, 'new') } }),
      ),
    ],
    'POST /object/ownership': [
      {
        query,
        body: {
          action: 'release',
          from: { manager: 'kustomize-controller', operation: 'Apply' },
          dryRun: true,
        },
      },
    ],
    'GET /applications': [{ query: { namespace } }],
    'GET /application': [{ query: application }],
    'POST /object/pause': [{ query, body: {} }],
    'GET /object/resumption': [{ query }],
    'GET /object/caught-up': [{ query }],
    'POST /objects/resumption': [{ body: { resumes: [{ ref: query }] } }],
    'POST /object/resume': [{ query, body: {} }],
    'POST /freeze': [{ query: { namespace }, body: {} }],
    'GET /freeze': [{ query: { namespace } }],
    'POST /thaw': [{ query: { namespace }, body: {} }],
    'POST /object/edit': [
      ...broken.map((tail) => refused('invalid', edit(withData(tail)))),
      refused('stale', edit(withData(`stringData: {password: new-${MARKER}}`), { resourceVersion: '1' })),
      refused('conflict', edit(withData(`stringData: {password: new-${MARKER}}`))),
      edit(withData(`stringData: {password: new-${MARKER}}`), { take: 'all' }),
    ],
    // The edit has changed the value, which a run would revert.
    'GET /application/reconcile': [{ query: application }],
    'POST /application/reconcile': [refused('conflict', { query: application, body: {} })],
    'GET /object/revisions': [{ query }],
    'POST /timeline/recording': [{ body: { namespace, on: true } }, { body: { namespace, on: false } }],
    'GET /object/timeline': [{ query }],
    'GET /object/last-change': [{ query }],
    'GET /timeline': [{ query: { namespace } }],
    'GET /object/scaling': [refused('invalid', { query })],
    'POST /object/run': [refused('invalid', { query, body: {} })],
    'POST /object/change': [
      refused('invalid', merge({ data: { password: `${MARKER}!` } })),
      refused('invalid', merge({ stringData: { password: [MARKER] } })),
      refused('invalid', merge({ metadata: { labels: { copy: `new-${MARKER}!` } } })),
      merge({ stringData: { password: `changed-${MARKER}` } }, { dryRun: true }),
      merge({ stringData: { password: `changed-${MARKER}`, spare: MARKER } }, { take: 'all' }),
      merge({ data: { spare: null } }),
    ],
    'POST /objects/change': [`changed-${MARKER}`, [MARKER], `new-${MARKER}`].flatMap((password) =>
      [true, false].map((dryRun) => ({
        body: { objects: [query], change: { merge: { stringData: { password } } }, take: 'all', dryRun },
      })),
    ),
    'POST /objects/undo': [withData(`stringData: {password: ${MARKER}}`), ...broken.map(withData)].map(
      (text) => ({
        body: {
          objects: [{ ...query, uid, undo: { written: withData(''), earlier: { yaml: text, owners: [] } } }],
          dryRun: true,
        },
      }),
    ),
    'POST /objects/run': [{ body: { objects: [query] } }],
    'POST /objects/stop': [{ body: { id: crypto.randomUUID() } }],
    'POST /objects/pause': [{ body: { objects: [query] } }],
    'POST /objects/resume': [true, false].map((dryRun) => ({ body: { objects: [query], dryRun } })),
    'POST /bundle/apply': [
      ...bundles(
        stringifyJson({
          ...manifest,
          metadata: { namespace, name: query.name },
          data: { password: btoa(`${MARKER}-2`) },
        }),
      ),
      ...malformed.flatMap((tail) => bundles(withData(tail))).map((input) => refused('invalid', input)),
      // Only the cluster finds this mistake, so the run reports it as a failed object.
      ...bundles(withData(typo)),
    ],
    'POST /repositories/connect': [
      { body: { url: `https://${MARKER}@git.invalid/marked`, clone: makeRepository().folder } },
      refused('invalid', { body: { url: `ftp://me:${MARKER}@${new URL(server.url).host}/marked` } }),
    ],
    'GET /repositories': [{}],
    'POST /repositories/remove': [{ body: { url: 'https://git.invalid/marked' } }],
    'GET /bundles': [{ query: { namespace } }],
    'GET /bundle': [{ query: { namespace, name: 'marked' } }],
    'POST /bundle/delete': [{ query: { namespace, name: 'marked' }, body: { dryRun: true } }],
    'POST /object/delete': [{ query, body: { uid } }],
  };
  expect(Object.keys(calls).toSorted()).toEqual(Object.keys(routes).toSorted());

  const target = [`secret/${query.name}`, '-n', namespace];
  const commands = [
    ['blame', ...target],
    ...['blame', 'pause', 'resume'].map((verb) => [verb, ...target, '-o', 'json']),
    ['handover', '--secrets', '-n', namespace],
    ['survey', '--secrets', '-n', namespace, '-o', 'json'],
  ];
  const seen = [await sentOn('list', query), await sentOn('object', query)];
  for (const command of commands) {
    const { status, stdout, stderr } = await runCli(command);
    expect(status, stderr).toBe(0);
    expect(stdout, command.join(' ')).not.toBe('');
    seen.push(stdout, stderr);
  }
  const stdin = stringifyJson({ ...manifest, stringData: { password: `new-${MARKER}` } });
  const planned = await runCli(['apply', '-f', '-', '--dry-run'], { stdin });
  expect(planned.stdout).toContain('data.password');
  seen.push(planned.stdout, planned.stderr);
  const checked = await runCli(['check', 'bootstrap', 'markedconfig/join', '-n', namespace]);
  expect(checked.stdout).toContain('Secret join lacks the label');
  seen.push(checked.stdout, checked.stderr);
  expect(await server.call('POST /object/reveal', { query, body: { key: 'password' } })).toMatchObject({
    value: MARKER,
  });
  for (const [route, inputs] of Object.entries(calls)) {
    expect(inputs, route).not.toEqual([]);
    // A resume wakes the Kustomization, and a late pass would revert the edit that later calls rely on.
    if (route === 'POST /object/edit') await reconcile();
    for (const { refusal, ...input } of inputs) {
      const { status, body } = await server.send(route, input);
      // A stream that fails midway has the status 200, and the error as its last line.
      const { error } = [body].flat().at(-1);
      expect([status === 200, error?.code], `${route}: ${stringifyJson(body)}`).toEqual([!refusal, refusal]);
      seen.push(`${route} ${stringifyJson(body)}`);
    }
  }

  expect(server.logLines.join('')).toContain('POST /object/edit');
  const spellings = [MARKER, ENCODED, btoa(`new-${MARKER}`), btoa(`changed-${MARKER}`)];
  expect(
    [...seen, ...server.logLines].filter((text) => spellings.some((value) => text.includes(value))),
  ).toEqual([]);
});

test.skipIf(!hasProgram('kustomize'))(
  "a Secret's value in a source is in no field, drift, file or commit",
  async () => {
    const namespace = await newNamespace();
    await apply('test', {
      ...secret(namespace, { stringData: { token: `${MARKER}-variable` } }),
      metadata: { namespace, name: 'variables' },
    });
    const files = {
      'apps/kustomization.yaml': `resources: [all.yaml]
generatorOptions: { disableNameSuffixHash: true }
secretGenerator:
  - { name: generated, literals: [typed=${MARKER}-literal], envs: [db.env], files: [key.pem] }
patches:
  - target: { kind: Secret, name: plain }
    patch: '[{ "op": "replace", "path": "/stringData/replaced", "value": "${MARKER}-patch" }]'
`,
      'apps/db.env': `password=${MARKER}-env\n`,
      'apps/key.pem': `${MARKER}-first\n${MARKER}-second\n`,
      'apps/all.yaml': `apiVersion: v1
kind: Secret
metadata: { name: plain }
data: { encoded: ${ENCODED} }
stringData:
  replaced: ${MARKER}-never-applied
  lines: |
    ${MARKER}-one
    ${MARKER}-two
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data:
  colour: red
  url: db://\${token}@db
`,
    };
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'variables' }] };
    const { repository, stop } = await deployFromRepository(client, namespace, files, {
      targetNamespace: namespace,
      postBuild,
    });
    const connected = await startTestServer({ settings: repository.settings });
    repository.git('config', 'user.name', 'Test User');
    repository.git('config', 'user.email', 'user@example.com');
    onTestFinished(stop);
    onTestFinished(() => connected.close());

    const seen = [];
    const served = new Map();
    for (const [kind, name, data] of [
      ['Secret', 'plain', { encoded: null, lines: btoa(`${MARKER}-by-hand`), added: ENCODED }],
      ['Secret', 'generated', { typed: null }],
      ['ConfigMap', 'settings', { url: 'db://elsewhere' }],
    ]) {
      const query = { apiVersion: 'v1', kind, namespace, name };
      await kubectl(['patch', kind, name, '-n', namespace, '-p', stringifyJson({ data })]);
      const reply = await connected.call('GET /object/source', { query });
      const compared = await connected.call('GET /object/comparison', {
        query: { ...query, with: 'source' },
      });
      expect(compared.differences.map(({ live, other, bring }) => [live, other, bring])).toEqual(
        reply.drift.map(({ live, source, putBack }) => [live, source, putBack]),
      );
      expect(reply.drift.map(({ pointer }) => pointer)).toEqual(
        Object.keys(data)
          .map((key) => `/data/${key}`)
          .toSorted(),
      );
      seen.push(reply, await connected.call('GET /object/source/status', { query }));
      for (const file of Object.keys(files)) {
        const { status, body } = await connected.send('GET /object/source/file', {
          query: { ...query, file },
        });
        if (status === 200) served.set(file, body.text);
        seen.push(body);
      }
      const printed = await runCli([
        'source',
        `${kind}/${name}`,
        '-n',
        namespace,
        '--clone',
        repository.folder,
      ]);
      expect(printed.stdout).toContain('<hidden>');
      seen.push(printed);
      if (kind !== 'Secret') continue;
      const merge = {
        stringData: { added: `${MARKER}-proposed` },
        metadata: { annotations: { copy: `${MARKER}-proposed` } },
      };
      for (const proposal of [undefined, { merge }]) {
        const { body } = await connected.send('POST /commit', {
          body: { objects: [{ ref: query, proposal }] },
        });
        expect(body.error.commit).toMatchObject({ proof: 'none', files: [] });
        expect(body.error.commit.unplaced).toHaveLength(proposal ? 2 : Object.keys(data).length);
        seen.push(body);
      }
    }

    const settings = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'settings' };
    const commit = (ref, merge) =>
      connected.send('POST /commit', { body: { objects: [{ ref, proposal: { merge } }] } });
    // The user typed this value, so the reply may repeat it. Git must not get it.
    const copied = await commit(settings, { data: { copy: `${MARKER}-variable` } });
    expect(repository.git('log', '--all', '--patch')).not.toContain(`${MARKER}-variable`);
    expect(stringifyJson([copied.body.files, copied.body.error?.commit.files])).not.toContain(MARKER);
    // These edits are made beside a Secret's values.
    for (const name of ['plain', 'generated']) {
      const objects = [
        {
          ref: { ...settings, kind: 'Secret', name },
          proposal: { merge: { metadata: { labels: { tier: 'db' } } } },
        },
      ];
      const preview = await connected.call('POST /commit/preview', { body: { objects } });
      expect(preview.files).not.toEqual([]);
      seen.push(preview);
    }
    expect(served.get('apps/all.yaml').split('\n').indexOf('  colour: red')).toBe(14);
    expect([...served.keys()]).toEqual(expect.arrayContaining(['apps/kustomization.yaml', 'apps/db.env']));
    const texts = [...seen.map((each) => stringifyJson(each)), ...connected.logLines];
    expect(texts.filter((text) => text.includes(MARKER) || text.includes(ENCODED))).toEqual([]);
  },
);

test('a webhook that quotes the stored and the sent values gives none away, and its reason is still read', async () => {
  const namespace = await newNamespace();
  const [STORED, SENT] = [`a&b<${MARKER}>"1`, `a&b<${MARKER}>"2`];
  const manifest = (name, password) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace, name },
    // The last value is a word of the API server's own sentence.
    stringData: { password, user: 'webhook' },
  });
  const bundle = (objects, options = {}) => ({
    body: {
      name: 'quoted',
      namespace,
      files: objects.map((object, index) => ({ name: `${index}`, text: stringifyJson(object) })),
      ...options,
    },
  });
  const names = ['edited', 'applied', 'pruned'];
  await server.call('POST /bundle/apply', bundle(names.map((name) => manifest(name, STORED))));

  let denies = true;
  const options = { namespace, resources: ['secrets'], operations: ['CREATE', 'UPDATE', 'DELETE'] };
  await webhooks.validating(options, ({ object, oldObject, operation }) => {
    const quotes = [object, oldObject].flatMap((version) => {
      const encoded = version?.data?.password;
      if (!encoded) return [];
      const asGo = JSON.stringify(atob(encoded)).replaceAll(
        /[&<>]/g,
        (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`,
      );
      return [encoded, atob(encoded), asGo, JSON.stringify(asGo)];
    });
    if (quotes.length === 0) return undefined;
    const message = `too weak: ${quotes.join(' ')}`;
    return denies || operation === 'DELETE' ? { deny: { message } } : { warnings: [message] };
  });

  const query = refOf(manifest('edited'));
  const { uid } = (await live(manifest('edited'))).metadata;
  const change = { query, body: { change: { merge: { stringData: { password: SENT } } }, take: 'all' } };
  const create = { body: { yaml: stringifyJson(manifest('created', SENT)) } };
  const applied = [manifest('applied', SENT)];
  const said = {};
  const ask = async (what, route, input) =>
    (said[what] = stringifyJson((await server.send(route, input)).body));
  const run = async (what, ...flags) => {
    const { stdout, stderr } = await runCli(['apply', '-f', '-', '--force-conflicts', ...flags], {
      stdin: stringifyJson(applied[0]),
    });
    said[what] = stdout + stderr;
  };

  await ask('refused edit', 'POST /object/change', change);
  await ask('refused creation', 'POST /object/create', create);
  await ask('refused deletion', 'POST /object/delete', { query, body: { uid } });
  await ask('refused bundle', 'POST /bundle/apply', bundle(applied));
  await run('refused command');
  denies = false;
  await run('warned command', '--dry-run', '-o', 'json');
  await ask('warned plan', 'POST /bundle/apply', bundle(applied, { dryRun: true }));
  await ask('warned bundle', 'POST /bundle/apply', bundle(applied));
  await ask('warned edit', 'POST /object/change', change);
  await ask('warned creation', 'POST /object/create', create);
  await ask('refused prune', 'POST /bundle/apply', bundle([secret(namespace, {})], { prune: true }));
  await ask('refused deletion of a bundle', 'POST /bundle/delete', {
    query: { namespace, name: 'quoted' },
    body: {},
  });

  expect(said['refused edit']).toMatch(/The admission webhook \S+ refused this change/);
  for (const [what, text] of Object.entries(said)) {
    expect.soft(text, what).toContain('too weak: <hidden> <hidden>');
    for (const value of [MARKER, btoa(STORED), btoa(SENT)]) expect.soft(text, what).not.toContain(value);
  }
  expect(server.logLines.join('')).not.toContain(MARKER);
});
