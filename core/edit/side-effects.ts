import { Failure } from '#core/api/failure.ts';
import type { Consent } from '#core/api/consent.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath, type FieldPath, fieldsPath, isWithin } from '#core/fields/path.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { diffManifests, type Difference } from './diff.ts';
import { isUntyped, type Probe } from './probe.ts';
import { restartOf } from './restart.ts';

/** What admission adds to a write that is no edit: a repair, a pause or a resume. */
export interface SideEffect {
  /** The same for the same fields, whatever values they get, so that a yes can quote it. */
  message: string;
  paths: FieldPath[];
  /** False if only the object's own annotations change, as when a webhook notes the time of each write. */
  needsConsent: boolean;
}

const VERBS = { add: 'adds', replace: 'changes', remove: 'removes', reorder: 'reorders' };
const METADATA = fieldsPath('metadata');
const ANNOTATIONS = fieldsPath('metadata', 'annotations');

/** Inside a part of the spec that the write itself creates, the cluster fills in defaults. */
function isDefault({ live, target, shape }: Probe, { path }: Difference): boolean {
  const isCreated = (part: FieldPath): boolean => !locate(live, shape, part) && !!locate(target, shape, part);
  return !isWithin(path, METADATA) && path.some((_, length) => isCreated(path.slice(0, length)));
}

export function sideEffectOf(probe: Probe): SideEffect | undefined {
  const { live, outcome, shape } = probe;
  const extras = diffManifests(live, outcome, shape).filter(
    (difference) => isUntyped(probe, difference.path) && !isDefault(probe, difference),
  );
  if (extras.length === 0) return undefined;
  const acts = listOf(extras.map(({ op, path }) => `${VERBS[op]} ${describePath(path)}`));
  const sentences = [
    `With this write to ${describeRef(refOf(live))}, an admission webhook or policy also ${acts}.`,
    restartOf(live, outcome),
  ];
  const paths = extras.map(({ path }) => path);
  return {
    message: sentences.filter(Boolean).join(' '),
    paths,
    needsConsent: !paths.every((path) => isWithin(path, ANNOTATIONS)),
  };
}

export function assertAccepted(effect: SideEffect | undefined, { confirm, accept }: Consent): void {
  if (!effect?.needsConsent || (accept ? accept.includes(effect.message) : confirm)) return;
  throw new Failure('conflict', `${effect.message} It was not sent.`, {
    confirmable: true,
    sideEffects: [effect.message],
  });
}
