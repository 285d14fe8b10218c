import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { isDirty } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { objectUrl } from '#web/api/links.ts';
import { useObject } from '#web/api/object.ts';
import YamlEditor, { type YamlEditorHandle } from '#web/ui/monaco/yaml-editor.tsx';
import { LeaveGuard } from './leave-guard.tsx';
import styles from './manifest.module.css';
import { Gutter } from './owners/gutter.tsx';
import { Legend } from './owners/legend.tsx';
import { paletteOf } from './owners/palette.ts';
import { useMarks } from './owners/use-marks.ts';
import { ReviewPanel } from './review/review-panel.tsx';
import { useReview } from './review/use-review.ts';
import { useWrite } from './review/use-write.ts';
import { StatusPane } from './status-pane.tsx';
import { useDraft } from './use-draft.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}

function useSaveKey(action: () => unknown): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}

export function ManifestTab({ context, objectRef, view }: Props): ReactNode {
  const { manifest, status } = useMemo(() => splitStatus(view), [view]);
  const [draft, dispatch] = useDraft(manifest);
  const review = useReview(context, objectRef, draft);
  const write = useWrite(context, objectRef, dispatch, review);
  const deleted = isFailure(useObject(context, objectRef).error, 'not-found');
  useSaveKey(review.checkNow);

  const marks = useMarks(draft.text, draft.base);
  const palette = useMemo(() => paletteOf([...draft.base.fields, ...view.fields]), [draft.base, view]);
  const [highlighted, setHighlighted] = useState<string>();
  const editor = useRef<YamlEditorHandle>(null);

  return (
    <div className={styles.manifest}>
      <Legend marks={marks} palette={palette} highlighted={highlighted} onHighlight={setHighlighted} />
      <YamlEditor
        ref={editor}
        label="Manifest"
        value={draft.text}
        historyKey={draft.epoch}
        onChange={(text) => dispatch({ type: 'typed', text })}
        problems={review.current ? review.failure?.details.problems : undefined}
        gutter={<Gutter marks={marks} palette={palette} highlighted={highlighted} />}
      />
      {status && <StatusPane status={status} palette={palette} highlighted={highlighted} />}
      {isDirty(draft) && <LeaveGuard objectUrl={objectUrl(context, objectRef)} />}
      {isDirty(draft) && (
        <ReviewPanel
          context={context}
          draft={draft}
          deleted={deleted}
          review={review}
          write={write}
          dispatch={dispatch}
          onGoToLine={(line) => editor.current?.goToLine(line)}
        />
      )}
    </div>
  );
}
