import { setTimeout as sleep } from 'node:timers/promises';
import { test } from '@playwright/test';
import {
  BARELY_ALLOWED,
  largestConfigMap,
  OVERSIZED,
  OVERSIZED_JSON,
  startCapped,
  TAKING_YAML,
} from '#test/limits.ts';
import { judged, report, timed } from './measure.ts';

test('large input under a heap of 512 MB, and how long another request waits meanwhile', async () => {
  const { KADASTRE_E2E_PROGRAM: program = '', KADASTRE_E2E_KUBECONFIG: kubeconfig = '' } = process.env;
  const server = await startCapped(program, kubeconfig);
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'kube-public', name: 'large' };

  async function measure(name: string, path: string, body: string): Promise<void> {
    const sent = { status: 0 };
    const took = timed(async () =>
      Object.assign(sent, await server.send(path, /edit|change/.test(path) ? ref : {}, body)),
    );
    let wait = 0;
    while (sent.status === 0) {
      wait = Math.max(wait, await timed(server.session));
      await Promise.race([took, sleep(20)]);
    }
    // What is barely allowed reaches the cluster, whose refusal has no target.
    const isOurRefusal = sent.status === 413 && !(name in BARELY_ALLOWED);
    const time = isOurRefusal ? judged(await took, 1000, ' ms') : `${(await took).toFixed(0)} ms`;
    report(`${name}, ${path}: ${sent.status} in ${time}; others wait up to ${wait.toFixed(0)} ms`);
  }

  async function measureEdit(name: string, edit: (base: string) => string): Promise<void> {
    const { uid, yaml: base } = (await server.send('/object', ref)).reply;
    await measure(name, '/object/edit', JSON.stringify({ uid, base, draft: edit(base), dryRun: true }));
  }

  try {
    for (const [name, text] of Object.entries(OVERSIZED)) {
      for (const [path, bodyOf] of Object.entries(TAKING_YAML))
        await measure(name, path, JSON.stringify(bodyOf(text())));
    }
    await measure('15 MB of JSON', '/object/change', OVERSIZED_JSON());

    const create = { yaml: largestConfigMap(), namespace: ref.namespace };
    await measure('20,000 keys', '/object/create', JSON.stringify(create));
    await measureEdit('20,000 keys', (base) => base.replace('k7: v', 'k7: w'));
    for (const [name, text] of Object.entries(BARELY_ALLOWED))
      await measureEdit(name, (base) => base.replace(/^data:\n( .*\n)*/m, '') + text());
  } finally {
    server.stop();
  }
});
