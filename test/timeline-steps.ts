import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';

export const NOW = Date.parse('2026-03-01T03:00:00Z');
export const REPLICAS = ['f:spec', 'f:replicas'];

const valueOf = (text = '-'): number | undefined => (text === '-' ? undefined : Number(text));

/**
 * Recorded entries of one Deployment, newest first and ending at `NOW`. In `1 ci=2 ?=- paused`, replicas starts
 * at 1, `ci` sets 2, an unknown writer removes it, and the object is paused. Resource versions count from 1.
 */
export function entriesOf(
  script: string,
  { stepMs = 2000, withheld }: { stepMs?: number; withheld?: FieldChange['withheld'] } = {},
): TimelineEntry[] {
  const [start, ...steps] = script.split(' ');
  let value = valueOf(start);
  return steps
    .map((step, index): TimelineEntry => {
      const entry = {
        id: String(index + 1),
        resourceVersion: String(index + 1),
        object: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' },
        uid: 'web',
        time: new Date(NOW - (steps.length - 1 - index) * stepMs).toISOString(),
        origin: 'recorded' as const,
      };
      if (['paused', 'resumed', 'deleted'].includes(step)) return { ...entry, event: step, changes: [] };
      const [manager, text] = step.split('=');
      const [before, after] = [value, valueOf(text)];
      value = after;
      const op = before === undefined ? 'add' : after === undefined ? 'remove' : 'replace';
      return {
        ...entry,
        event: 'changed',
        manager: manager === '?' ? undefined : manager,
        changes: [
          { op, pointer: '/spec/replicas', path: REPLICAS, ...(withheld ? { withheld } : { before, after }) },
        ],
      };
    })
    .toReversed();
}
