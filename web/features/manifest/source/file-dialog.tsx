import { ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Commit, SourceField } from '#core/api/source.ts';
import { useSourceFile } from '#web/api/source.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { useEditor } from '#web/ui/monaco/editor-context.ts';
import { goToLine } from '#web/ui/monaco/go-to-line.ts';
import { YamlEditor } from '#web/ui/monaco/yaml-editor.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { Time } from '#web/ui/time.tsx';
import gutter from '../gutter/gutter.module.css';
import { tinted, useLineStyles } from '../gutter/gutter.tsx';
import styles from './source.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  place: SourceField & { file: string };
  commit?: Commit;
  onClose: () => void;
}

function Spotlight({ line }: { line: number }): ReactNode {
  const editor = useEditor();
  useLineStyles(useMemo(() => [{ start: line, end: line, text: tinted(gutter.spotlitLine) }], [line]));
  useEffect(() => goToLine(editor, line), [editor, line]);
  return null;
}

/** A file of the source, at the line that sets a field. */
export function FileDialog({ context, objectRef, place, commit, onClose }: Props): ReactNode {
  const { data, error, refetch } = useSourceFile(context, objectRef, place);
  const { file, line = 1 } = place;
  const title = `${file}:${line}`;
  const note = commit && (
    <>
      {commit.subject} · {commit.author}, <Time value={commit.time} />
    </>
  );
  const actions = (
    <>
      {data?.url && (
        <Button asChild>
          <a href={`${data.url}#L${line}`} target="_blank" rel="noreferrer">
            <ExternalLink /> Open on {new URL(data.url).host}
          </a>
        </Button>
      )}
      <Button onClick={onClose}>Close</Button>
    </>
  );
  return (
    <Dialog bare title={title} note={note} actions={actions} onClose={onClose}>
      <code className={styles.fileName}>{title}</code>
      <div className={styles.file}>
        {data ? (
          <YamlEditor label="Source file" value={data.text} readOnly gutter={<Spotlight line={line} />} />
        ) : error ? (
          <FailureState error={error} onRetry={refetch} />
        ) : (
          <LoadingState />
        )}
      </div>
    </Dialog>
  );
}
