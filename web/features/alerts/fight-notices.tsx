import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import type { Fight } from '#core/api/timeline.ts';
import { deletionOf } from '#core/drift/put-back.ts';
import { pathId } from '#core/fields/path.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { describeFight } from '#core/timeline/alert-words.ts';
import { isSetFromSource, switchesAgainst } from '#core/timeline/endings.ts';
import { rightsToFlip, useFlip, useReconcilers } from '#web/api/pause.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { pauseLabel } from '#web/shared/pausing/labels.ts';
import { PauseDialog } from '#web/shared/pausing/pause-dialog.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import styles from './alerts.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  fights: Fight[];
}

function adviceOn(switches: SwitchView[], canDrop: boolean): string | undefined {
  const paused = switches.find(isInForce);
  if (paused)
    return `There is a pause of ${paused.subject}. This goes once the field has been quiet for a while.`;
  if (canDrop) return 'Dropped from Git, it may fall to its default until the other side writes again.';
  if (switches.length > 0) return undefined;
  return 'Kadastre can pause none of them. Stop one where it runs, or have it leave this field out.';
}

/** Each fight over an object, with what ends it. */
export function FightNotices({ context, objectRef, fights }: Props): ReactNode {
  const { data } = useReconcilers(context, objectRef);
  const source = useSourceStatus(context, objectRef).data;
  const flip = useFlip(context, objectRef);
  const [asked, ask] = useState<SwitchView>();
  const [shown, more] = useFirst(fights, 'fights', 2);

  function noticeOf(fight: Fight): ReactNode {
    const switches = switchesAgainst(fight.sides, data?.switches ?? []);
    const merge = source?.source?.repository && isSetFromSource(fight) ? deletionOf(fight.path) : undefined;
    const actions = (
      <div className={styles.actions}>
        {switches
          .filter((view) => !isInForce(view))
          .map((view) => (
            <PermittedButton
              key={view.id}
              size="small"
              {...rightsToFlip(context, [view])}
              onClick={() => ask(view)}
            >
              {pauseLabel(view)}…
            </PermittedButton>
          ))}
        {merge && (
          <CommitButton size="small" fix={{ context, objects: [{ ref: objectRef, proposal: { merge } }] }}>
            Drop it from Git
          </CommitButton>
        )}
      </div>
    );
    return (
      <Notice key={pathId(fight.path)} banner tone="warn" title="Fought over." action={actions}>
        {describeFight(fight)}. {data && adviceOn(switches, !!merge)}
      </Notice>
    );
  }

  return (
    <>
      {shown.map(noticeOf)}
      {more}
      {asked && (
        <PauseDialog
          context={context}
          switches={[asked]}
          onPause={(request) => flip({ ...request, verb: 'pause' })}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  );
}
