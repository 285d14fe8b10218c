import { useQuery } from '@tanstack/react-query';
import { KeyCode, KeyMod } from 'monaco-editor/editor.js';
import { type ReactNode, useMemo, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { Drift, ObjectSource, SourceField } from '#core/api/source.ts';
import { type SourceLine, type SourceRun, sourceRunsOf, sourceWord } from '#core/blame/source-lines.ts';
import { describePath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import { nameOf } from '#core/object/identity.ts';
import { carryOver } from '#core/text/line-edits.ts';
import { yamlWorker } from '#web/shared/editing/yaml-worker.ts';
import { useEditorAction } from '#web/ui/monaco/use-editor-action.ts';
import { Time } from '#web/ui/time.tsx';
import { useNow } from '#web/ui/use-now.ts';
import card from '../gutter/card.module.css';
import gutter from '../gutter/gutter.module.css';
import { type Bar, Gutter, tinted } from '../gutter/gutter.tsx';
import { DriftValues } from './drift.tsx';
import { FileDialog } from './file-dialog.tsx';

interface Props {
  context: string;
  objectRef: ObjectRef;
  /** The object as the draft started from it. */
  base: ObjectView;
  text: string;
  source: ObjectSource | undefined;
}

const LOOKS: Record<SourceRun['kind'], Pick<Bar, 'colour' | 'text'>> = {
  set: { colour: 'var(--owner-1)' },
  drift: { colour: 'var(--warn)', text: tinted(gutter.driftLine) },
  changed: { colour: 'var(--draft)', text: tinted(gutter.changedLine) },
};

function useSourceLines({ base: { yaml, shape }, text, source }: Props): SourceLine[] {
  const { fields = [], drift = [] } = source ?? {};
  // One version and revision can be compared again with another result.
  const compared = useMemo(() => source && stringifyJson(source), [source]);
  const { data } = useQuery({
    queryKey: ['source-lines', yaml, compared],
    queryFn: () => yamlWorker.sourceLinesOf(yaml, shape, { fields, drift }),
    gcTime: 0,
  });
  return useMemo(() => (data ? carryOver(data, yaml, text, { changed: true }) : []), [data, yaml, text]);
}

function Origin({ field, source }: { field: SourceField; source: ObjectSource }): ReactNode {
  const { file, line, valuesKey, reconciler, commit: id } = field;
  const commit = id ? source.commits[id] : undefined;
  if (!file && !valuesKey && !reconciler) {
    return source.source.repository ? (
      <p>No line in Git was found for this. Kustomize, a template or the reconciler may write it.</p>
    ) : (
      <p>No values key was found for this. The chart’s template, or Helm itself, may write it.</p>
    );
  }
  return (
    <dl>
      {file && (
        <>
          <dt>Set by</dt>
          <dd>
            <code>
              {file}:{line}
            </code>
          </dd>
        </>
      )}
      {reconciler && (
        <>
          <dt>Set by</dt>
          <dd>
            {nameOf(reconciler.ref)} <code>{reconciler.pointer}</code>
          </dd>
        </>
      )}
      {valuesKey && (
        <>
          <dt>Values key</dt>
          <dd>
            <code>{valuesKey}</code>
          </dd>
        </>
      )}
      {commit && (
        <>
          <dt>Commit</dt>
          <dd>
            <code>{id?.slice(0, 7)}</code> {commit.subject}
          </dd>
          <dt>By</dt>
          <dd>
            {commit.author}, <Time value={commit.time} />
          </dd>
        </>
      )}
    </dl>
  );
}

function SourceCard({ line, source }: { line: SourceLine; source: ObjectSource }): ReactNode {
  const { field, drift, missing = [], changed } = line;
  const drifts: Drift[] = drift ? [drift, ...missing] : missing;
  return (
    <div className={card.card}>
      {changed && <p>Your change, not yet applied.</p>}
      {field && !drift && <code>{describePath(field.path)}</code>}
      {drifts.map((each) => (
        <div key={each.pointer} className={card.drift}>
          <code>{describePath(each.path)}</code>
          <DriftValues drift={each} source={source} />
        </div>
      ))}
      {field && <Origin field={field} source={source} />}
      {field?.file && <p>Click, or press Alt G, to see the file.</p>}
      {!changed && !field && drifts.length === 0 && <p>Nothing in {sourceWord(source)} sets this line.</p>}
    </div>
  );
}

/** Beside each line, the file and line that set it, or how it differs from the source. */
export function SourceGutter(props: Props): ReactNode {
  const { context, objectRef, source } = props;
  const lines = useSourceLines(props);
  const now = useNow(60_000);
  const bars = useMemo(
    () => (source ? sourceRunsOf(lines, source, now).map((run) => ({ ...run, ...LOOKS[run.kind] })) : []),
    [lines, source, now],
  );
  const [opened, open] = useState<SourceField>();

  function actionAt(number: number): (() => void) | undefined {
    const field = lines[number - 1]?.field;
    return field?.file ? () => open(field) : undefined;
  }
  useEditorAction('Show the file that sets this line', KeyMod.Alt | KeyCode.KeyG, (line) =>
    actionAt(line)?.(),
  );

  return (
    <>
      <Gutter
        lineCount={lines.length}
        bars={bars}
        question="Where this line comes from"
        cardAt={(number) => source && <SourceCard line={lines[number - 1] ?? {}} source={source} />}
        actionAt={actionAt}
      />
      {opened?.file && source && (
        <FileDialog
          context={context}
          objectRef={objectRef}
          place={{ ...opened, file: opened.file }}
          commit={source.commits[opened.commit ?? '']}
          onClose={() => open(undefined)}
        />
      )}
    </>
  );
}
