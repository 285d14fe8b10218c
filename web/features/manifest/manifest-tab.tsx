import { type ComponentType, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { type DraftFormProps, isDirty, shownBase } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { keyPrefix, type StoredEdit } from '#core/draft/stored.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { objectUrl } from '#web/api/links.ts';
import { useObject } from '#web/api/object.ts';
import type { PauseOfferProps } from '#web/api/pause.ts';
import { useSchemas } from '#web/api/schema.ts';
import YamlEditor, { type YamlEditorHandle } from '#web/ui/monaco/yaml-editor.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import { DraftBar } from './draft-bar.tsx';
import { HistoryMenu } from './history/history-menu.tsx';
import { loadUndo } from './history/load-undo.ts';
import { LeaveGuard } from './leave-guard.tsx';
import styles from './manifest.module.css';
import { GoToField } from './owners/go-to-field.tsx';
import { Gutter } from './owners/gutter.tsx';
import { Legend } from './owners/legend.tsx';
import { RepairAction } from './owners/repair-action.tsx';
import { useMarks } from './owners/use-marks.ts';
import { usePalette } from '#web/ui/use-owner-palette.ts';
import { ReviewPanel } from './review/review-panel.tsx';
import { useReview } from './review/use-review.ts';
import { useWrite } from './review/use-write.ts';
import { WrittenPanel } from './review/written-panel.tsx';
import { RevealButtons } from './secrets/reveal-buttons.tsx';
import { StatusPane } from './status-pane.tsx';
import type { DraftSlot } from './storage/draft-slot.ts';
import { Toolbar } from './tools/toolbar.tsx';
import { useDraftSlot } from './storage/use-draft-slot.ts';
import { useKeeping } from './storage/use-keeping.ts';
import { useDraft } from './use-draft.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
  PauseOffer: ComponentType<PauseOfferProps>;
  /** Shown in the editor's place. The editor stays mounted, to keep its cursor and undo history. */
  Form?: ComponentType<DraftFormProps>;
  /** Brings the editor back. */
  onLeaveForm: () => void;
}

export function ManifestTab(props: Props): ReactNode {
  const slot = useDraftSlot(props.context, props.objectRef);
  return slot === undefined ? (
    <LoadingState label="Loading the editor…" />
  ) : (
    <Manifest {...props} slot={slot} />
  );
}

function Manifest({
  context,
  objectRef,
  view,
  PauseOffer,
  Form,
  onLeaveForm,
  slot,
}: Props & { slot: DraftSlot | null }): ReactNode {
  const { manifest, status } = useMemo(() => splitStatus(view), [view]);
  const [draft, dispatch] = useDraft(manifest, slot?.found);
  const keeping = useKeeping(slot, draft);
  const secret = isSecret(objectRef);
  const undo = (edit: StoredEdit): void => loadUndo(edit, draft, dispatch);
  const review = useReview(context, objectRef, draft);
  const write = useWrite(context, objectRef, draft, dispatch, review);
  useShortcut({ mod: 's' }, review.checkNow);
  const deleted = isFailure(useObject(context, objectRef).error, 'not-found');

  const shown = useMemo(() => shownBase(draft.base, draft.revealed), [draft.base, draft.revealed]);
  const marks = useMarks(draft.text, shown);
  const palette = usePalette(draft.base, view);
  const schemaFor = useSchemas(context);
  const [highlighted, setHighlighted] = useState<string>();
  const editor = useRef<YamlEditorHandle>(null);
  // A hidden editor cannot take the focus, so the jump waits until it is back.
  const wantedLine = useRef<number>(undefined);
  const goToLine = (line: number): void => {
    if (!Form) return editor.current?.goToLine(line);
    wantedLine.current = line;
    onLeaveForm();
  };
  useEffect(() => {
    if (!Form && wantedLine.current) editor.current?.goToLine(wantedLine.current);
    wantedLine.current = undefined;
  }, [Form]);

  return (
    <div className={styles.manifest}>
      {Form && <Form context={context} objectRef={objectRef} draft={draft} dispatch={dispatch} />}
      <div className={styles.manifest} hidden={!!Form}>
        <Toolbar objectRef={objectRef} draft={draft}>
          <Legend marks={marks} palette={palette} highlighted={highlighted} onHighlight={setHighlighted} />
        </Toolbar>
        <YamlEditor
          ref={editor}
          label="Manifest"
          value={draft.text}
          historyKey={draft.epoch}
          schemaFor={schemaFor}
          onChange={(text) => dispatch({ type: 'typed', text })}
          problems={review.current ? review.failure?.details.problems : undefined}
          gutter={
            <>
              <Gutter marks={marks} palette={palette} highlighted={highlighted} />
              <GoToField marks={marks} />
              <RepairAction context={context} objectRef={objectRef} view={view} marks={marks} />
              {secret && (
                <RevealButtons
                  context={context}
                  objectRef={objectRef}
                  draft={draft}
                  marks={marks}
                  dispatch={dispatch}
                />
              )}
            </>
          }
        />
        {status && <StatusPane status={status} palette={palette} highlighted={highlighted} />}
      </div>
      <DraftBar keeping={keeping} secret={secret} slot={slot}>
        <HistoryMenu
          objectRef={objectRef}
          prefix={keyPrefix(context, objectRef)}
          draft={draft}
          onUndo={undo}
        />
      </DraftBar>
      {isDirty(draft) && keeping !== 'kept' && (
        <LeaveGuard objectUrl={objectUrl(context, objectRef)} saving={keeping === 'saving'} />
      )}
      {!isDirty(draft) && write.data && (
        <WrittenPanel
          context={context}
          objectRef={objectRef}
          written={write.data}
          draft={draft}
          onUndo={undo}
          onClose={write.reset}
          onGoToLine={goToLine}
        />
      )}
      {isDirty(draft) && (
        <ReviewPanel
          context={context}
          objectRef={objectRef}
          draft={draft}
          deleted={deleted}
          review={review}
          write={write}
          PauseOffer={PauseOffer}
          dispatch={dispatch}
          onGoToLine={goToLine}
        />
      )}
    </div>
  );
}
