import type { BundleObject } from '#core/api/bundle.ts';
import type { Change } from '#core/api/edit.ts';
import { diffLines } from '#core/draft/change-text.ts';
import { describePath } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';

const indent = (text: string): string => text.replaceAll(/^/gm, '    ');

function formatChange(change: Change): string {
  const losers = change.takenFrom.map(({ manager }) => manager).join(', ');
  const title = `${describePath(change.path)}${losers && `  (owned by ${losers})`}`;
  const { verdict, reason } = change.forecast;
  const forecast = verdict === 'stays' ? [] : [`  forecast (${verdict}): ${reason}`];
  return [title, ...diffLines(change).map(({ sign, text }) => `  ${sign} ${text}`), ...forecast].join('\n');
}

/** An object with its result, or while it has none, with its state. */
export function formatObject(object: BundleObject): string {
  const { state, result, message, changes = [], notes = [] } = object;
  const details = [
    ...(message ? [message] : []),
    ...changes.map(formatChange),
    ...notes.map((note) => `note: ${note}`),
  ];
  const word = state === 'done' && result ? result : state;
  return [`${word.padEnd(10)} ${describeRef(object)}`, ...details.map(indent)].join('\n');
}

export function formatStages(objects: BundleObject[]): string {
  return objects
    .map(
      (object, index) =>
        (object.stage === objects[index - 1]?.stage ? '' : `# ${object.stage}\n`) + formatObject(object),
    )
    .join('\n');
}
