import { useEffect, useMemo, useState } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { unpackMarks } from '#core/blame/packed.ts';
import { carryOver } from '#core/text/line-edits.ts';
import { useLatestJob } from '#web/ui/monaco/use-latest-job.ts';
import { yamlWorker } from '#web/shared/editing/yaml-worker.ts';

/** Receiving the marks of a large text blocks the page, so they are computed only when typing pauses. */
const CHARACTERS_PER_MS = 2000;

const UNKNOWN: LineMark = { kind: 'blank', owners: [], changed: false, status: false, path: [], pointer: '' };
const TYPED: LineMark = { ...UNKNOWN, changed: true };

/**
 * A mark for each line of `text`. Until the worker has read it, and while it does not parse,
 * these are the marks of the last text that did, moved along with their lines.
 */
export function useMarks(text: string, view: ObjectView): LineMark[] {
  const [known, setKnown] = useState<{ text: string; marks: LineMark[] }>();
  const schedule = useLatestJob();

  const viewAsJson = useMemo(() => JSON.stringify(view), [view]);
  const delay = text === view.yaml ? 0 : text.length / CHARACTERS_PER_MS;
  useEffect(
    () =>
      schedule(delay, async () => {
        const marks = await yamlWorker.marksOf(text, viewAsJson);
        if (marks) setKnown({ text, marks: unpackMarks(marks) });
      }),
    [text, viewAsJson, delay, schedule],
  );

  const edited = text === view.yaml ? UNKNOWN : TYPED;
  return useMemo(
    () => (known ? carryOver(known.marks, known.text, text, edited) : []),
    [known, text, edited],
  );
}
