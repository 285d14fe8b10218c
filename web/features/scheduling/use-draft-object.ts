import { useMemo } from 'react';
import { isFailure } from '#core/api/failure.ts';
import type { DraftFormProps } from '#core/draft/draft.ts';
import { type Steps, valueAtSteps, withValueAtSteps } from '#core/json/pointer.ts';
import { equal, type Json, type JsonObject, listAt, objectAt } from '#core/json/value.ts';
import { readYaml } from '#core/yaml/read.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';

/** A list in the draft. A form always sets the whole list, from the entries that it was just given. */
export interface DraftList {
  steps: Steps;
  entries: Json[];
  /** As the cluster has them. */
  saved: Json[];
  /** The draft holds something else there, which a form must not overwrite. */
  malformed: boolean;
  set: (entries: Json[]) => void;
}

export interface DraftObject {
  object: JsonObject;
  /** Why the text cannot be read. */
  problem?: string;
  listAt: (steps: Steps) => DraftList;
}

function read(text: string): Pick<DraftObject, 'object' | 'problem'> {
  try {
    return { object: objectAt(readYaml(text)) };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { object: {}, problem: error.message };
  }
}

/** The draft as a value. It is parsed here and not in a worker, so that no click acts on an older list. */
export function useDraftObject({ draft, dispatch }: DraftFormProps): DraftObject {
  const { object, problem } = useMemo(() => read(draft.text), [draft.text]);
  const base = useMemo(() => read(draft.base.yaml).object, [draft.base.yaml]);
  return {
    object,
    problem,
    listAt(steps) {
      const found = valueAtSteps(object, steps) ?? [];
      return {
        steps,
        entries: listAt(found),
        saved: listAt(valueAtSteps(base, steps)),
        malformed: !Array.isArray(found),
        set(entries) {
          const next = objectAt(withValueAtSteps(object, steps, entries.length > 0 ? entries : undefined));
          // Text that is back at its first value is no draft at all.
          const text = equal(next, base) ? draft.base.yaml : rewriteYaml(draft.text, next);
          dispatch({ type: 'rewritten', from: draft.text, text });
        },
      };
    },
  };
}
