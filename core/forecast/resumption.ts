import type { ManualChange, ResumePreview, Reverts } from '#core/api/pause.ts';
import type { Forecast } from '#core/api/edit.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import type { ReconciledObject } from '#core/pause/switches.ts';
import { maskSecret, isSecret } from '#core/secrets/mask.ts';
import { countOf, listOf } from '#core/words.ts';
import { withForecasts } from './forecast.ts';
import { manualChangesOf, withClashes } from './manual-changes.ts';
import type { Evidence } from './situation.ts';

// What a resume does to manual changes, and the words for it.

const LONGEST_VALUE = 120;

/** The manual changes of one object, each with its fate once the object and its chain are as `resumed`. */
export function changesAfterResume(
  now: ReconciledObject,
  resumed: ReconciledObject,
  evidence: Evidence,
): Pick<ResumePreview, 'changes' | 'caughtUp'> {
  const { shape, lastApplied } = evidence;
  const ref = refOf(now.object);
  const parents = resumed.chain.filter(({ depth }) => depth === 1);
  const { changes, caughtUp } = manualChangesOf(now, shape);
  const shown = maskSecret(now.object);
  const planned = changes.map((change) => ({ ...change, after: locate(shown, shape, change.path)?.value }));
  const isFromSource = parents.some(({ type }) => type.clientSide) && !isSecret(now.object);
  const applied: JsonObject = isFromSource && isObject(lastApplied) ? lastApplied : {};
  return {
    changes: withClashes(withForecasts(resumed.object, parents, planned, evidence)).map(
      ({ pointer, path, after: live, forecast }, index) => {
        const source = locate(applied, shape, path)?.value;
        // A person's client-side apply replaces the reconciler's copy, which then says nothing of the source.
        const differs = source !== undefined && (live === undefined || !equal(source, live));
        const manager = changes[index]?.manager ?? '';
        return { ref, pointer, path, manager, live, source: differs ? source : undefined, forecast };
      },
    ),
    caughtUp,
  };
}

export const mayBeReverted = ({ forecast: { verdict } }: { forecast: Forecast }): boolean =>
  verdict === 'reverted' || verdict === 'unknown';

/** The part of a review that someone may lose by. */
export const revertsOf = ({ changes, recreates }: Reverts): Reverts => ({
  changes: changes.filter(mayBeReverted),
  recreates,
});

/** "2 changes will be reverted and 1 change may be reverted", or nothing. */
export function summariseReverts({ changes, recreates }: Reverts): string | undefined {
  const count = (verdict: Forecast['verdict']): number =>
    changes.filter(({ forecast }) => forecast.verdict === verdict).length;
  const parts = [
    [count('reverted'), 'change', 'will be reverted'],
    [count('unknown'), 'change', 'may be reverted'],
    [recreates.length, 'missing object', 'will be created'],
  ] as const;
  const said = parts.filter(([n]) => n > 0).map(([n, noun, fate]) => `${countOf(n, noun)} ${fate}`);
  return listOf(said) || undefined;
}

function describeValue(value: Json | undefined): string {
  const text = value === undefined ? '(deleted)' : stringifyJson(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

const nameOfChange = ({ ref, path }: ManualChange): string => `${describeRef(ref)} ${describePath(path)}`;

/** What is at risk, without values, for where more people read than may read the objects: a log or an Event. */
export const nameReverts = ({ changes, recreates }: Reverts): string[] => [
  ...changes.filter(mayBeReverted).map(nameOfChange),
  ...recreates.map(describeRef),
];

/** A line for each change that will or may be reverted, with its value. */
export function describeReverts({ changes, recreates }: Reverts): string[] {
  return [
    ...changes.filter(mayBeReverted).map((change) => {
      const { live, source, forecast } = change;
      const fate = forecast.verdict === 'reverted' ? 'will be reverted' : 'may be reverted';
      const values = describeValue(live) + (source === undefined ? '' : ` → ${describeValue(source)}`);
      return `${fate}: ${nameOfChange(change)}: ${values}. ${forecast.reason}`;
    }),
    ...recreates.map((ref) => `will be created: ${describeRef(ref)}, which is missing.`),
  ];
}
