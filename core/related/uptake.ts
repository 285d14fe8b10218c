import type { Change } from '#core/api/edit.ts';
import type { Related, Use } from '#core/api/related.ts';
import { fieldNameOf } from '#core/fields/path.ts';
import { type Json, objectAt } from '#core/json/value.ts';
import { listOf } from '#core/words.ts';

/** When a running user gets a new value: only once it starts again, by itself, or the next time that it needs it. */
type Timing = 'restart' | 'delayed' | 'next-use';

const VIAS: Record<Use['via'], { label: string; timing: Timing; when?: string }> = {
  env: { label: 'env', timing: 'restart' },
  envFrom: { label: 'envFrom', timing: 'restart' },
  subPath: { label: 'subPath', timing: 'restart' },
  'init-volume': { label: 'an init container', timing: 'restart' },
  volume: { label: 'volume', timing: 'delayed' },
  projected: { label: 'projected volume', timing: 'delayed' },
  unmounted: { label: 'unmounted volume', timing: 'next-use' },
  'volume-driver': { label: 'volume driver', timing: 'next-use', when: 'the next time a volume is mounted' },
  'pull-secret': { label: 'pull secret', timing: 'next-use', when: 'the next time an image is pulled' },
  tls: { label: 'TLS', timing: 'next-use', when: 'when its controller reloads the certificate' },
  claim: { label: 'volume', timing: 'next-use' },
  'claim-template': { label: 'claim template', timing: 'next-use' },
  'service-account': { label: 'service account', timing: 'next-use' },
};

export const labelsOf = (uses: Use[]): string[] => [...new Set(uses.map(({ via }) => VIAS[via].label))];

export interface ChangedKeys {
  changed: string[];
  removed: string[];
}

/** The keys of a ConfigMap or Secret that an edit adds, alters or removes. */
export function changedKeysOf(changes: Pick<Change, 'path' | 'op' | 'before' | 'after'>[]): ChangedKeys {
  const keysIn = (map: Json | undefined): string[] => Object.keys(objectAt(map));
  const [before, after] = [new Set<string>(), new Set<string>()];
  for (const change of changes) {
    const [map = '', key] = change.path.map(fieldNameOf);
    if (!['data', 'binaryData'].includes(map)) continue;
    if (change.op !== 'add') for (const each of key ? [key] : keysIn(change.before)) before.add(each);
    if (change.op !== 'remove') for (const each of key ? [key] : keysIn(change.after)) after.add(each);
  }
  return {
    changed: [...new Set([...before, ...after])],
    removed: [...before].filter((key) => !after.has(key)),
  };
}

/** From the one that most needs attention. */
export const VERDICTS = ['breaks', 'restart', 'delayed', 'next-use', 'unaffected'] as const;

export interface Uptake {
  verdict: (typeof VERDICTS)[number];
  reason: string;
}

/** Whether a user of a ConfigMap or Secret will see these keys change. */
export function uptakeOf(
  { ref, uses = [], lackedKeys = [], idle }: Related,
  { changed, removed }: ChangedKeys,
): Uptake {
  // A key that was lost earlier goes unnoticed until a restart.
  const lost = [
    ...removed.filter((key) => uses.some(({ needs }) => needs?.includes(key))),
    ...lackedKeys.filter((key) => !changed.includes(key)),
  ];
  if (lost.length > 0)
    return { verdict: 'breaks', reason: `Its new Pods will not start without ${listOf(lost)}.` };

  const keysOf = ({ keys }: Use): string[] => changed.filter((key) => keys?.includes(key) ?? true);
  const reading = uses.filter((use) => keysOf(use).length > 0);
  const [first] = reading;
  if (!first) return { verdict: 'unaffected', reason: 'It reads none of the changed keys.' };
  if (ref.kind === 'CronJob') return { verdict: 'next-use', reason: 'Its next run gets the change.' };
  if (idle) return { verdict: 'next-use', reason: 'It runs no Pods now. New ones get the change.' };

  const stale = reading.filter(({ via }) => VIAS[via].timing === 'restart');
  if (stale.length > 0) {
    const keys = listOf([...new Set(stale.flatMap(keysOf))]);
    return {
      verdict: 'restart',
      reason: `It reads ${keys} through ${listOf(labelsOf(stale))}, only as it starts.`,
    };
  }
  if (reading.some(({ via }) => VIAS[via].timing === 'delayed')) {
    const reason = 'Its files change in a minute or two. The program must read them again.';
    return { verdict: 'delayed', reason };
  }
  return { verdict: 'next-use', reason: `It gets the change ${VIAS[first.via].when ?? 'at its next use'}.` };
}
