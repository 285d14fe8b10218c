import type { JsonObject } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';

/** An object that its tool creates at some event, apart from the other manifests. */
export interface Hook {
  /** For people: "Helm pre-delete". */
  name: string;
  /** Where it goes when the manifests are applied. A hook for a deletion, rollback or test goes nowhere. */
  phase?: 'before' | 'during' | 'after';
  /** Lower ones go first. */
  weight: number;
  /** `health`: it starts once all before it is ready, and the next wave waits for it. `turns`: Jobs run one by one, by name. */
  pace: 'health' | 'turns';
}

/** The hook that an annotation with a list of events makes. Of several events, the first in `phases` counts. */
export function hookFor(
  manifest: JsonObject,
  annotation: string,
  tool: string,
  phases: Record<string, Hook['phase']>,
): Pick<Hook, 'name' | 'phase'> | undefined {
  const text = annotationOf(manifest, annotation)?.trim();
  if (!text) return undefined;
  const events = text.split(',').map((event) => event.trim().toLowerCase());
  const [, phase] = Object.entries(phases).find(([event]) => events.includes(event.toLowerCase())) ?? [];
  return { name: `${tool} ${text}`, phase };
}
