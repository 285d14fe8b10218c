import { NO_PROGRESS, withBundleEvent } from '#core/bundle/progress.ts';
import { stringifyJson } from '#core/json/text.ts';
import { applyBundle } from '#server/operations/bundle/apply.ts';

export const filesOf = (objects) => [
  { name: 'bundle.yaml', text: objects.map((each) => stringifyJson(each)).join('\n---\n') },
];

/** A run's end: `results` by object name, and each object under `of`. */
export async function outcomeOf(events, onEvent: (event, progress) => unknown = () => {}) {
  let progress = NO_PROGRESS;
  for await (const event of events) {
    progress = withBundleEvent(progress, event);
    await onEvent(event, progress);
  }
  const objects = [...progress.objects.values()];
  const byName = (read) => Object.fromEntries(objects.map((object) => [object.name, read(object)]));
  return {
    ...progress.done,
    objects,
    results: byName(({ result }) => result),
    of: byName((object) => object),
  };
}

export const runBundle = (client, objects, options = {}, onEvent?) =>
  outcomeOf(applyBundle(client, filesOf(objects), options), onEvent);
