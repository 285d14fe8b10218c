import { listUrl } from '#web/api/links.ts';
import { expect, test } from '../e2e/fixtures.ts';
import { fillNamespace, report } from './measure.ts';

const OBJECTS = 10;
const CHANGES = Number(process.env.KADASTRE_BENCH_CHANGES ?? 1000);
const WARM_UP = CHANGES / 10;

/** Runs on the list of all objects in the page. The build exports no class, so they are told by their fields. */
function census() {
  const count = (...keys) => this.filter((each) => keys.every((key) => Object.hasOwn(each, key))).length;
  return {
    'Monaco models': count('_buffer', '_associatedResource'),
    queries: count('queryHash', 'observers'),
  };
}

async function holdings(devtools) {
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  const { nodes, jsEventListeners } = await devtools.send('Memory.getDOMCounters');
  const objectGroup = 'census';
  const { result } = await devtools.send('Runtime.evaluate', { expression: 'Object.prototype', objectGroup });
  const { objects } = await devtools.send('Runtime.queryObjects', {
    prototypeObjectId: result.objectId,
    objectGroup,
  });
  const counted = await devtools.send('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: String(census),
    returnByValue: true,
  });
  await devtools.send('Runtime.releaseObjectGroup', { objectGroup });
  const figures = {
    'kB of heap': Math.round(usedSize / 1000),
    nodes,
    listeners: jsEventListeners,
    ...counted.result.value,
  };
  return Object.entries(figures)
    .map(([name, figure]) => `${String(figure)} ${name}`)
    .join(', ');
}

/** Runs in the page, since the browser's tools would keep each element that they touch. */
async function browse({ changes, objects, list }) {
  async function found(selector) {
    const deadline = performance.now() + 60_000;
    while (!document.querySelector(selector)) {
      if (performance.now() > deadline) throw new Error(`${location.pathname} never showed ${selector}`);
      await new Promise(requestAnimationFrame);
    }
    return document.querySelector(selector);
  }
  for (let visit = 0; visit < changes / 2; visit++) {
    (await found(`[role=grid] a[href$="0${visit % objects}"]`)).click();
    await found('[data-kind=owned]');
    (await found(`main a[href="${list}"]`)).click();
    await found('[role=grid]');
  }
}

test('what a tab holds after changes between a list and an editor', async ({ page, cluster }) => {
  await fillNamespace(cluster.client, 'leaks', OBJECTS);
  const list = listUrl(cluster.client.context, { apiVersion: 'v1', kind: 'ConfigMap' }, 'leaks');
  await page.goto(list);
  const devtools = await page.context().newCDPSession(page);
  const change = (changes) => page.evaluate(browse, { changes, objects: OBJECTS, list });

  await change(WARM_UP);
  report(`After ${WARM_UP} changes to warm up: ${await holdings(devtools)}`);
  for (let done = CHANGES / 2; done <= CHANGES; done += CHANGES / 2) {
    await change(CHANGES / 2);
    report(`After ${done} more: ${await holdings(devtools)}`);
  }
  await expect(page.getByRole('grid')).toBeVisible();
});
