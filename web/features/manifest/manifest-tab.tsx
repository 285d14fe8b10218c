import { type ComponentType, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { type DraftFormProps, isDirty, shownBase } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { useFights } from '#web/api/alerts.ts';
import { objectUrl } from '#web/api/links.ts';
import { useSchemas } from '#web/api/schema.ts';
import { useSource, useSourceStatus } from '#web/api/source.ts';
import { Segmented } from '#web/ui/segmented.tsx';
import { YamlEditor, type YamlEditorHandle } from '#web/ui/monaco/yaml-editor.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import { SidePanel } from '#web/ui/side-panel.tsx';
import { AbridgedRecords } from './abridged-records.tsx';
import { BehindNotice, DiscardButton, DraftBar, LeaveGuard } from './draft-controls.tsx';
import styles from './manifest.module.css';
import { GoToField } from './owners/go-to-field.tsx';
import { LastValuesHover } from './owners/last-values.tsx';
import { OwnersGutter } from './owners/owners-gutter.tsx';
import { Legend } from './owners/legend.tsx';
import { RepairAction } from './owners/repair-action.tsx';
import { useMarks } from './owners/use-marks.ts';
import { ReviewPanel } from '#web/shared/editing/review-panel.tsx';
import { WrittenPanel } from '#web/shared/editing/written-panel.tsx';
import { RevealButtons } from './secrets/reveal-buttons.tsx';
import { DriftLink } from './source/drift.tsx';
import { SourceGutter } from './source/source-gutter.tsx';
import { StatusPane } from './status-pane.tsx';
import { type DraftSlot, useDraftSlot } from './storage/draft-slot.ts';
import { OtherDrafts } from './storage/other-drafts.tsx';
import { Toolbar } from './tools/toolbar.tsx';
import { useKeeping } from './storage/use-keeping.ts';
import { useEditing } from '#web/shared/editing/use-editing.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
  /** Shown in the editor's place. The editor stays mounted, to keep its cursor and undo history. */
  Form?: ComponentType<DraftFormProps>;
  /** Brings the editor back. */
  onLeaveForm: () => void;
}

const GUTTERS = [
  { value: 'owners', label: 'Owners' },
  { value: 'source', label: 'Source' },
] as const;

export function ManifestTab(props: Props): ReactNode {
  const slot = useDraftSlot(props.context, props.objectRef, props.view.uid);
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
  Form,
  onLeaveForm,
  slot,
}: Props & { slot: DraftSlot | null }): ReactNode {
  const { manifest, status } = useMemo(() => splitStatus(view), [view]);
  const editing = useEditing(context, objectRef, manifest, slot?.found);
  const { draft, dispatch, review, write } = editing;
  const keeping = useKeeping(slot, draft);
  const secret = isSecret(objectRef);
  const isBeingWritten = write.isPending && write.variables?.draft.text === draft.text;
  useShortcut({ mod: 's' }, review.checkNow);

  const shown = useMemo(() => shownBase(draft.base, draft.revealed), [draft.base, draft.revealed]);
  const marks = useMarks(draft.text, shown);
  const version = { context, objectRef, resourceVersion: view.resourceVersion };
  const fights = useFights(context, view.uid);
  // A Secret's text does not show that a value has changed.
  const source = useSource(context, objectRef, secret ? view.resourceVersion : manifest.yaml);
  const hasSource = useSourceStatus(context, objectRef).data?.state === 'readable';
  const [search, setSearch] = useSearchParams();
  const gutter = hasSource && search.get('gutter') === 'source' ? 'source' : 'owners';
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
      <div className={styles.manifest} hidden={!!Form} data-gutter={gutter}>
        <Toolbar objectRef={objectRef} draft={draft}>
          {hasSource && (
            <div className={styles.gutterChoice}>
              <Segmented
                label="Gutter"
                value={gutter}
                options={GUTTERS}
                onChange={(next) => setSearch(next === 'source' ? { gutter: next } : {}, { replace: true })}
              />
            </div>
          )}
          {gutter === 'owners' && (
            <Legend marks={marks} highlighted={highlighted} onHighlight={setHighlighted} />
          )}
          <DriftLink context={context} objectRef={objectRef} query={source} />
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
              {gutter === 'source' ? (
                <SourceGutter
                  context={context}
                  objectRef={objectRef}
                  base={shown}
                  text={draft.text}
                  source={source.data}
                />
              ) : (
                <OwnersGutter version={version} fights={fights} marks={marks} highlighted={highlighted} />
              )}
              <LastValuesHover version={version} marks={marks} />
              <GoToField marks={marks} />
              <AbridgedRecords marks={marks} />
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
        {status && <StatusPane status={status} highlighted={highlighted} />}
      </div>
      <BehindNotice editing={editing} />
      <DraftBar keeping={keeping} secret={secret} slot={slot}>
        {slot && <OtherDrafts slot={slot} uid={view.uid} keeping={keeping} />}
      </DraftBar>
      {isDirty(draft) && keeping !== 'kept' && (
        <LeaveGuard
          objectUrl={objectUrl(context, objectRef)}
          isHeld={keeping === 'saving' || isBeingWritten}
        />
      )}
      {!isDirty(draft) && write.data && (
        <SidePanel label="Written">
          <WrittenPanel editing={editing} written={write.data} onGoToLine={goToLine} />
        </SidePanel>
      )}
      {isDirty(draft) && (
        <SidePanel label="Review">
          <ReviewPanel editing={editing} onGoToLine={goToLine}>
            <DiscardButton
              draft={draft}
              disabled={write.isPending}
              onDiscard={() => dispatch({ type: 'discarded' })}
            />
          </ReviewPanel>
        </SidePanel>
      )}
    </div>
  );
}
