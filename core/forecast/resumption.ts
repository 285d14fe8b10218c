import type { Owner } from '#core/api/common.ts';
import type { ManualChange, ResumePreview, Reverts } from '#core/api/pause.ts';
import type { Change, Forecast } from '#core/api/edit.ts';
import { ownerOf } from '#core/fields/entries.ts';
import { has, setOf } from '#core/fields/field-set.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf } from '#core/object/identity.ts';
import type { ReconciledObject } from '#core/pause/switches.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { blocks } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { maskSecret, isSecret } from '#core/secrets/mask.ts';
import { countOf, listOf } from '#core/words.ts';
import { differencesFrom } from './differences.ts';
import { withForecasts } from './forecast.ts';
import { manualChangesOf, withClashes } from './manual-changes.ts';
import { isAbout, type Reading } from './reading.ts';
import { type Evidence, situationOf } from './situation.ts';

// What a resume does to manual changes, and the words for it.

const LONGEST_VALUE = 120;

export type Aftermath = Required<Pick<ResumePreview, 'changes' | 'caughtUp' | 'incoming'>>;

/** The field manager under which a reconciler holds an object's fields. */
export function heirOf(object: JsonObject, parent: Parent): Owner | undefined {
  const entries = writersOf(object).filter((entry) => isWrittenBy(parent, entry));
  const entry = entries.find(({ operation }) => operation === 'Apply') ?? entries[0];
  if (entry) return ownerOf({ ...entry, time: undefined });
  // Edits may have taken every field that it had.
  const { manager, clientSide } = parent.type;
  return manager === undefined ? undefined : { manager, operation: clientSide ? 'Update' : 'Apply' };
}

/** A reconciler that skips an apply which changes no value never comes to share the field, so it is handed over. */
function heirsOf(object: JsonObject, parent: Parent, changes: Change[]): ResumePreview['caughtUp'] {
  const writers = writersOf(object);
  const heir = heirOf(object, parent);
  return changes
    .filter(({ forecast }) => forecast.inSource)
    .flatMap(({ pointer, path }) =>
      writers
        .filter(({ manager, fields }) => manager === EDIT_MANAGER && has(fields, path))
        .map((ours) => ({ pointer, path, from: ownerOf(ours), heir })),
    );
}

/** An apply that is refused reverts nothing, and holds up all else that its reconciler applies. */
function withRefusedApply(changes: Change[], { reconciler, refusal }: Reading): Change[] {
  const by = nameOf(reconciler);
  const forecast = blocks(by, `The cluster refuses the next apply of ${by}: ${refusal}`);
  return changes.map((change) =>
    refusal && change.forecast.verdict === 'reverted' ? { ...change, forecast } : change,
  );
}

/** The manual changes of one object, each with its fate once the object and its chain are as `resumed`. */
export function changesAfterResume(
  now: ReconciledObject,
  resumed: ReconciledObject,
  evidence: Evidence,
): Aftermath {
  const { shape, lastApplied, definitions } = evidence;
  const { object } = now;
  const ref = refOf(object);
  const parents = resumed.chain.filter(({ depth }) => depth === 1);
  // A deployer that was made by hand gets only its status from its controller, paused or not.
  if (parents.length === 0 && reconcilerTypeOf(ref)?.role === 'deployer')
    return { changes: [], caughtUp: [], incoming: [] };
  const isRead = (link: Parent): boolean => evidence.reading !== undefined && isAbout(evidence.reading, link);
  const [parent, parentNow] = [parents.find(isRead), now.chain.find(isRead)];
  const reading = evidence.reading?.state === 'read' ? evidence.reading : undefined;

  const claimed = manualChangesOf(now, shape);
  const known = setOf(claimed.changes.flatMap(({ op, path }) => (op === 'reorder' ? [] : [path])));
  const found = reading && parentNow && differencesFrom(reading, object, parentNow, shape, known);
  const incoming = found?.incoming ?? [];
  if (evidence.reading?.state === 'left') incoming.push({ ref, pointer: '', path: [], op: 'remove' });
  const changes = [
    ...new Map([...claimed.changes, ...(found?.manual ?? [])].map((each) => [each.id, each])).values(),
  ];

  const shown = maskSecret(object);
  const planned = changes.map((change) => ({ ...change, after: locate(shown, shape, change.path)?.value }));
  const forecasts = withForecasts(resumed.object, parents, planned, evidence);
  const isTried = reading && (reading.refusal || !reading.caveat);
  const judged = isTried ? withRefusedApply(forecasts, reading) : withClashes(forecasts);
  const isCopied = parents.some(({ type }) => type.clientSide) && !isSecret(object);
  const applied: JsonObject = reading?.shown ?? (isCopied && isObject(lastApplied) ? lastApplied : {});
  const staysPaused = parent && situationOf(resumed.object, parent, definitions).protection.paused;
  return {
    changes: judged.map(({ pointer, path, after: live, forecast }, index) => {
      const source = locate(applied, shape, path)?.value ?? undefined;
      // A person's client-side apply replaces the reconciler's copy, which then says nothing of the source.
      const differs = !forecast.inSource && !equal(source, live);
      const manager = changes[index]?.manager ?? '';
      return { ref, pointer, path, manager, live, source: differs ? source : undefined, forecast };
    }),
    caughtUp: [...claimed.caughtUp, ...(parent ? heirsOf(object, parent, judged) : [])],
    incoming: staysPaused ? [] : incoming,
  };
}

export const mayBeReverted = ({ forecast: { verdict } }: { forecast: Forecast }): boolean =>
  verdict === 'reverted' || verdict === 'unknown';

export const isAtRisk = (change: ManualChange): boolean => mayBeReverted(change) && !change.givenUp;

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

/** With the live value, and the source's where that is known. */
export function describeChange(change: ManualChange): string {
  const { live, source } = change;
  return `${nameOfChange(change)}: ${describeValue(live)}${source === undefined ? '' : ` → ${describeValue(source)}`}`;
}

/** What is at risk, without values, for where more people read than may read the objects: a log or an Event. */
export const nameReverts = ({ changes, recreates }: Reverts): string[] => [
  ...changes.filter(mayBeReverted).map(nameOfChange),
  ...recreates.map(describeRef),
];

/** A line for each change that will or may be reverted, with its value. */
export function describeReverts({ changes, recreates }: Reverts): string[] {
  return [
    ...changes.filter(mayBeReverted).map((change) => {
      const { forecast } = change;
      const fate = forecast.verdict === 'reverted' ? 'will be reverted' : 'may be reverted';
      return `${fate}: ${describeChange(change)}. ${forecast.reason}`;
    }),
    ...recreates.map((ref) => `will be created: ${describeRef(ref)}, which is missing.`),
  ];
}

/** A line for each change that comes from the source. */
export function describeIncoming({ incoming = [] }: Pick<ResumePreview, 'incoming'>): string[] {
  return incoming.map(({ ref, path, op, live, source, from }) => {
    if (path.length === 0) return `${op === 'add' ? 'new in' : 'gone from'} the source: ${describeRef(ref)}`;
    const values = `${op === 'add' ? '(not set)' : describeValue(live)} → ${describeValue(source)}`;
    return `changed in the source: ${describeRef(ref)} ${describePath(path)}: ${values}${from ? `, from ${from}` : ''}`;
  });
}
