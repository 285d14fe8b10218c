import { useEffect, useMemo, useRef, useState } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { carryOver } from '#core/draft/line-edits.ts';
import { yamlWorker } from '../yaml-worker.ts';

const UNKNOWN: LineMark = { kind: 'blank', owners: [], changed: false, status: false, path: [], pointer: '' };
const TYPED: LineMark = { ...UNKNOWN, changed: true };

/**
 * A mark for each line of `text`. Until the worker has read it, and while it does not parse,
 * these are the marks of the last text that did, moved along with their lines.
 */
export function useMarks(text: string, view: ObjectView): LineMark[] {
  const [known, setKnown] = useState<{ text: string; marks: LineMark[] }>();
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    let superseded = false;
    async function read(): Promise<void> {
      const marks = superseded ? undefined : await yamlWorker.marksOf(text, view);
      if (marks) setKnown({ text, marks });
    }
    // One job at a time, so that fast typing in a large text leaves no backlog.
    queue.current = queue.current.then(read).catch(reportError);
    return () => {
      superseded = true;
    };
  }, [text, view]);

  const edited = text === view.yaml ? UNKNOWN : TYPED;
  return useMemo(
    () => (known ? carryOver(known.marks, known.text, text, edited) : []),
    [known, text, edited],
  );
}
