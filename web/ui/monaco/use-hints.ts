import { wrap } from 'comlink';
import { MarkerSeverity } from 'monaco-editor/editor.js';
import { useEffect } from 'react';
import type { hintsOf } from '#core/schema/hints.ts';
import { kindsIn } from '#core/schema/outline.ts';
import type { CodeEditor } from './editor-context.ts';
import { markProblems } from './mark-problems.ts';
import { offerHelp, type SchemaFor } from './schema-help.ts';
import { useLatestJob } from './use-latest-job.ts';

const TYPING_PAUSE_MS = 300;

const findHints = wrap<typeof hintsOf>(
  new Worker(new URL('./hints.worker.ts', import.meta.url), { type: 'module' }),
);

/** Completion, hover docs and warnings. They only advise: the cluster decides what it accepts. */
export function useHints(
  instance: CodeEditor | undefined,
  text: string,
  schemaFor: SchemaFor | undefined,
): void {
  const schedule = useLatestJob();

  useEffect(() => {
    const model = instance?.getModel();
    return model && schemaFor ? offerHelp(model, schemaFor) : undefined;
  }, [instance, schemaFor]);

  useEffect(() => {
    const model = instance?.getModel();
    if (!model || !schemaFor) return undefined;
    return schedule(TYPING_PAUSE_MS, async (signal) => {
      const schemas = await Promise.all(kindsIn(text.split('\n')).map(schemaFor));
      const hints = await findHints(
        text,
        schemas.filter((schema) => schema !== undefined),
      );
      if (!signal.aborted) markProblems(model, hints, MarkerSeverity.Warning);
    });
  }, [instance, text, schemaFor, schedule]);
}
