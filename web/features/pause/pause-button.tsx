import { ChevronDown, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { describeSwitch } from '#core/reconcilers/words.ts';
import { type Flip, needToFlip, useFlip, useReconcilers } from '#web/api/pause.ts';
import { useConfirmation } from '#web/rights/use-confirmation.tsx';
import { PermittedMenuItem, WriteButton } from '#web/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuSeparator } from '#web/ui/menu.tsx';
import { toast } from '#web/ui/toast.tsx';
import styles from './pause-button.module.css';
import { ReasonDialog } from './reason-dialog.tsx';

const isPaused = ({ pause }: SwitchView): boolean => pause?.state === 'paused';

const labelOf = (view: SwitchView): string => `${isPaused(view) ? 'Resume' : 'Pause'} ${view.subject}`;

const forgetLabelOf = ({ subject }: SwitchView): string => `Forget the undone pause of ${subject}`;

const aboutOf = (view: SwitchView): string =>
  isPaused(view) ? `Changes to what it manages may be reverted. Covers ${view.reach}.` : describeSwitch(view);

/** One click pauses with the default switch, or lifts this object's pauses. The menu has each switch. */
export function PauseButton({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const switches = useReconcilers(context, objectRef).data?.switches ?? [];
  const { confirm, dialog } = useConfirmation(context);
  const { mutateAsync, isPending } = useFlip(context, objectRef);
  const [askingReason, setAskingReason] = useState(false);

  const ours = switches.filter((view) => isPaused(view) && view.pause?.forThisObject);
  const main = ours[0] ?? switches[0];
  if (!main) return null;
  const running = switches.filter((view) => !isPaused(view));
  const label = ours.length > 1 ? `Resume all ${ours.length} pauses` : labelOf(main);

  const flip = async (request: Flip): Promise<void> => {
    const { warnings } = await mutateAsync(request);
    for (const warning of warnings) toast(warning, 'warn');
  };
  const flipOrSay = (request: Flip): void => {
    if (!isPending) flip(request).catch((error: Error) => toast(error.message, 'bad'));
  };

  return (
    <div className={styles.split}>
      <WriteButton
        context={context}
        needs={(ours.length > 0 ? ours : [main]).map(needToFlip)}
        action={label}
        hint={aboutOf(main)}
        aria-disabled={isPending}
        onWrite={() => flipOrSay(isPaused(main) ? { verb: 'resume' } : { verb: 'pause', switch: main.id })}
      >
        {isPaused(main) ? <Play /> : <Pause />}
        {label}
      </WriteButton>
      <Menu
        trigger={
          <Button iconOnly aria-label="More ways to pause">
            <ChevronDown />
          </Button>
        }
      >
        {switches.map((view) => (
          <PermittedMenuItem
            key={view.id}
            context={context}
            needs={[needToFlip(view)]}
            description={aboutOf(view)}
            onSelect={() =>
              confirm(labelOf(view), () =>
                flipOrSay({ verb: isPaused(view) ? 'resume' : 'pause', switch: view.id }),
              )
            }
          >
            {labelOf(view)}
          </PermittedMenuItem>
        ))}
        {switches
          .filter(({ pause }) => pause?.state === 'undone')
          .map((view) => (
            <PermittedMenuItem
              key={view.id}
              context={context}
              needs={[needToFlip(view)]}
              onSelect={() =>
                confirm(forgetLabelOf(view), () => flipOrSay({ verb: 'resume', switch: view.id }))
              }
            >
              {forgetLabelOf(view)}
            </PermittedMenuItem>
          ))}
        <MenuSeparator />
        <PermittedMenuItem
          context={context}
          needs={[]}
          disabled={running.length === 0}
          onSelect={() => setAskingReason(true)}
        >
          Pause with a reason…
        </PermittedMenuItem>
      </Menu>
      {dialog}
      {askingReason && (
        <ReasonDialog
          context={context}
          switches={running}
          onPause={(id, reason) => flip({ verb: 'pause', switch: id, reason })}
          onClose={() => setAskingReason(false)}
        />
      )}
    </div>
  );
}
