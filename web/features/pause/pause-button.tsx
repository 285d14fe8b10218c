import { Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { PauseRequest, SwitchView } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import { describeSwitch } from '#core/pause/words.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { rightsToFlip, useFlip, useReconcilers } from '#web/api/pause.ts';
import { useConfirmation } from '#web/shared/rights/use-confirmation.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import {
  asksFirst,
  KIND_LABELS,
  mainFlip,
  pauseLabel,
  reachesFurther,
  resumeLabel,
} from '#web/shared/pausing/labels.ts';
import { PauseDialog } from '#web/shared/pausing/pause-dialog.tsx';
import { sideEffectsOf } from '#web/shared/pausing/use-side-effects.tsx';
import styles from './pause.module.css';
import { SwitchMenu } from './switch-menu.tsx';
import { toastFlip } from './toast-flip.ts';
import { useResume } from './use-resume.tsx';

/** One click pauses with the default switch, or lifts this object's pauses. The menu has each switch. */
export function PauseButton({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const switches = useReconcilers(context, objectRef).data?.switches ?? [];
  const { confirm, dialog } = useConfirmation(context);
  const flip = useFlip(context, objectRef);
  const resuming = useResume(context, objectRef);
  const [offered, ask] = useState<SwitchView[]>([]);

  async function pause(request: PauseRequest): Promise<void> {
    const reply = await flip({ verb: 'pause', ...request });
    const chosen = switches.filter(({ id }) => id === request.switch);
    toastFlip('Paused', context, chosen, reply);
  }
  const pausing = useWrite({
    action: `pause ${describeRef(objectRef)} in ${context}`,
    send: (view: SwitchView) => pause({ switch: view.id }),
    showsFailure: (_, error) => !!sideEffectsOf(error),
  });

  const sideEffects = sideEffectsOf(pausing.error);
  const [asked, ...alternatives] = sideEffects && pausing.variables ? [pausing.variables] : offered;

  const askForTerms = (): void => ask(switches.filter((view) => !isInForce(view)));
  const flipping = mainFlip(switches);

  // `?pause` and `?resume` only open a dialog: following a link must change nothing.
  const [params, setParams] = useSearchParams();
  const linked = flipping && ['pause', 'resume'].find((name) => params.has(name));
  const followLink = useEffectEvent(() => {
    setParams({}, { replace: true });
    if (linked === 'pause') askForTerms();
    else if (flipping?.paused) resuming.start({ ...flipping, askFirst: true });
  });
  useEffect(() => {
    // oxlint-disable-next-line react/set-state-in-effect -- The URL is outside React.
    if (linked) followLink();
  }, [linked]);

  if (!flipping) return null;
  const { main, views, paused } = flipping;
  const rights = rightsToFlip(context, views);
  const about = paused ? `Covers ${main.reach}.` : `${KIND_LABELS[main.kind]}. ${describeSwitch(main)}`;

  function startPause(view: SwitchView): void {
    if (pausing.isPending) return;
    if (asksFirst(view) || view.byNameOnly || view.context) ask([view]);
    else confirm(pauseLabel(view), () => pausing.mutate(view));
  }

  return (
    <div className={styles.split}>
      <PermittedButton
        {...rights}
        hint={
          <>
            {about} <WritesTo context={rights.context} />
          </>
        }
        aria-disabled={pausing.isPending || resuming.isPending}
        onClick={() => (paused ? resuming.start(flipping) : startPause(main))}
      >
        {paused ? <Play /> : <Pause />}
        {paused ? resumeLabel(views) : pauseLabel(main)}
        {!paused && reachesFurther(main) && <span className={styles.reach}>· {main.reach}</span>}
      </PermittedButton>
      <SwitchMenu
        context={context}
        switches={switches}
        onPause={startPause}
        onResume={(view) => resuming.start({ views: [view], id: view.id })}
        onTerms={askForTerms}
      />
      {dialog}
      {resuming.dialogs}
      {asked && (
        <PauseDialog
          context={context}
          switches={[asked, ...alternatives]}
          sideEffects={sideEffects}
          onPause={pause}
          onClose={() => {
            ask([]);
            pausing.reset();
          }}
        />
      )}
    </div>
  );
}
