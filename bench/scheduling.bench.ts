import { finished } from 'node:stream/promises';
import { expect, test } from '@playwright/test';
import { refOf } from '#core/object/identity.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { deployment } from '#test/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { median, report, timed, timeToPaint } from './measure.ts';
import { fillNodes, NODES_PATH } from './nodes.ts';
import { startQuietCluster } from './quiet-cluster.ts';

const NODES = 5000;
const ROUNDS = 3;

const names = Array.from({ length: 500 }, (_, index) => `node-${String(index * 7).padStart(4, '0')}`);
const matchExpressions = [{ key: 'kubernetes.io/hostname', operator: 'In', values: names }];
const WORKLOADS = {
  'a plain workload': {},
  '30 tolerations and an affinity for 500 Nodes': {
    tolerations: Array.from({ length: 30 }, (_, index) => ({ key: `other-${index}`, operator: 'Exists' })),
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
      },
    },
  },
};

let quiet;
test.beforeAll(async () => {
  // That plugin marks each new Node as not ready, and no controller would lift the mark.
  quiet = await startQuietCluster({ flags: ['--disable-admission-plugins=TaintNodesByCondition'] });
  await fillNodes(quiet.plane.client, NODES);
});
test.afterAll(() => quiet.stop());

const ms = (values) => `${median(values).toFixed(0)} ms`;

for (const [title, spec] of Object.entries(WORKLOADS)) {
  test(`the scheduling matrix of 5,000 Nodes, for ${title}`, async ({ page }) => {
    const { client, kubeconfig } = quiet.plane;
    const workload = deployment('default');
    Object.assign(workload.spec.template.spec, spec);
    const ref = refOf(await clusterTools(kubeconfig).apply('bench', workload));
    await page.goto(quiet.link);
    await page.waitForURL(/\/c\//);

    const [raw, opened, followed] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      await page.goto(new URL(objectUrl(client.context, ref), quiet.link).href);
      await page.locator('.view-line').first().waitFor();
      await page.waitForTimeout(1000);
      raw.push(await timed(async () => finished((await client.stream({ path: NODES_PATH })).resume())));
      const tab = page.getByRole('link', { name: 'Scheduling' });
      opened.push(await tab.evaluate(timeToPaint, 'of 5,000 Nodes'));
    }
    for (let round = 0; round < ROUNDS; round++) {
      const button = page.getByRole('button', { name: 'Tolerate this: pool=' }).first();
      const taint = (await button.getAttribute('aria-label')).replace('Tolerate this: ', '');
      followed.push(await button.evaluate(timeToPaint, `is tolerated by ${taint}`));
      await expect(page.getByText('Nothing is written yet')).toBeVisible();
      await page.waitForTimeout(1000);
    }
    report(`With ${title}, the matrix opens in ${ms(opened)}, against ${ms(raw)} for the raw list`);
    report(`It follows "Tolerate this" in ${ms(followed)}`);
  });
}
