import { setTimeout as sleep } from 'node:timers/promises';
import { ACCEPT_TABLE } from '#server/operations/lists/table.ts';
import { mapName, report, watchLongTasks } from './measure.ts';

const PER_SECOND = 500;
/** A prime, so that updates are spread over all the rows. */
const STRIDE = 7919;

/** Real writes. On a small machine the API server cannot keep the pace, and takes every core in trying. */
export function writtenUpdates(client, path, count) {
  return (index) =>
    client.request({
      method: 'PATCH',
      path: [...path, mapName((index * STRIDE) % count)],
      contentType: 'application/merge-patch+json',
      body: { data: { changed: `${count}-${index}` } },
    });
}

/** A stand-in for a cluster on other machines: its own rows come back on the real watch, as changed. */
export async function replayedUpdates(client, path, proxy) {
  const { apiVersion, kind, metadata, rows } = (await client.request({ path, accept: ACCEPT_TABLE })).body;
  return async (index) => {
    const { cells, object } = rows[(index * STRIDE) % rows.length];
    const row = {
      cells: cells.with(1, index),
      object: { ...object, metadata: { ...object.metadata, resourceVersion: `replayed-${index}` } },
    };
    proxy.tellOpenWatches(/configmaps/, {
      type: 'MODIFIED',
      object: { apiVersion, kind, metadata, rows: [row] },
    });
  };
}

/** Returns the rate that was reached. */
async function keepPace(update, signal) {
  const started = performance.now();
  const seconds = () => (performance.now() - started) / 1000;
  const sent = [];
  let done = 0;
  while (!signal.aborted) {
    while (sent.length < seconds() * PER_SECOND && sent.length - done < 64) {
      sent.push(update(sent.length).then(() => done++));
    }
    await sleep(10);
  }
  const rate = done / seconds();
  await Promise.all(sent);
  return rate;
}

export async function scrollAndFilter(page, label, update) {
  const stop = new AbortController();
  const updating = keepPace(update, stop.signal);
  await page.getByRole('grid').hover();
  await page.waitForTimeout(2000);
  await page.evaluate(watchLongTasks);
  for (const word of ['map-0012', '77', 'ap-00 9']) {
    for (let step = 0; step < 40; step++) await page.mouse.wheel(0, 400).then(() => sleep(50));
    await page.keyboard.press('/');
    await page.keyboard.type(word, { delay: 120 });
    await page.keyboard.press('Escape');
  }
  const tasks = await page.evaluate('longTasks');
  stop.abort();
  const outcome =
    tasks.length > 0
      ? `MISSES the target: ${tasks.length} long tasks, up to ${Math.max(...tasks)} ms`
      : 'no task over 50 ms';
  report(`Scrolling and filtering ${label} at ${(await updating).toFixed(0)} updates a second: ${outcome}`);
}
