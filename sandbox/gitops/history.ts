import { createHash } from 'node:crypto';
import { stringifyJson } from '#core/json/text.ts';
import { type Json, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { timestamp } from '../writes.ts';

const MOST_SNAPSHOTS = 5;

export interface Pass {
  manifests: JsonObject[];
  revision: string;
  outcome: string;
  began: number;
}

/** `status.history` after a pass. It has a snapshot for each set of manifests and outcome, the last used first. */
export function historyAfter(
  kustomization: JsonObject,
  { manifests, revision, outcome, began }: Pass,
): Json[] {
  const digest = `sha256:${createHash('sha256').update(stringifyJson(manifests)).digest('hex')}`;
  const history = listAt(kustomization, 'status', 'history');
  const same = history.find(
    (each) => stringAt(each, 'digest') === digest && stringAt(each, 'lastReconciledStatus') === outcome,
  );
  const snapshot = {
    digest,
    firstReconciled: stringAt(same, 'firstReconciled') ?? timestamp(),
    lastReconciled: timestamp(),
    lastReconciledDuration: `${Date.now() - began}ms`,
    lastReconciledStatus: outcome,
    totalReconciliations: (numberAt(same, 'totalReconciliations') ?? 0) + 1,
    metadata: { revision },
  };
  return [snapshot, ...history.filter((each) => each !== same)].slice(0, MOST_SNAPSHOTS);
}
