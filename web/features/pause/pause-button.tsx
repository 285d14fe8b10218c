import { ChevronDown, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { describeSwitch } from '#core/reconcilers/words.ts';
import { type Flip, useFlip, useReconcilers } from '#web/api/pause.ts';
import { useContextInfo } from '#web/api/session.ts';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuItem, MenuSeparator } from '#web/ui/menu.tsx';
import { toast } from '#web/ui/toast.tsx';
import { Tooltip } from '#web/ui/tooltip.tsx';
import styles from './pause-button.module.css';
import { ReasonDialog } from './reason-dialog.tsx';

const READ_ONLY = 'Kadastre is running read-only, so nothing can be paused or resumed.';

const isPaused = ({ pause }: SwitchView): boolean => pause?.state === 'paused';

const labelOf = (view: SwitchView): string => `${isPaused(view) ? 'Resume' : 'Pause'} ${view.subject}`;

const aboutOf = (view: SwitchView): string =>
  isPaused(view) ? `Changes to what it manages may be reverted. Covers ${view.reach}.` : describeSwitch(view);

/** One click pauses with the default switch, or lifts this object's pauses. The menu has each switch. */
export function PauseButton({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const switches = useReconcilers(context, objectRef).data?.switches ?? [];
  const { readOnly } = useContextInfo(context);
  const { mutateAsync, isPending } = useFlip(context, objectRef);
  const [askingReason, setAskingReason] = useState(false);

  const ours = switches.filter((view) => isPaused(view) && view.pause?.forThisObject);
  const main = ours[0] ?? switches[0];
  if (!main) return null;
  const running = switches.filter((view) => !isPaused(view));
  // Not `disabled`: that would drop the keyboard's focus, and hide the tooltip that says why.
  const off = readOnly || isPending;

  const flip = async (request: Flip): Promise<void> => {
    const { warnings } = await mutateAsync(request);
    for (const warning of warnings) toast(warning, 'warn');
  };
  const flipOrSay = (request: Flip): void => {
    if (!off) flip(request).catch((error: Error) => toast(error.message, 'bad'));
  };

  return (
    <div className={styles.split}>
      <Tooltip content={readOnly ? READ_ONLY : aboutOf(main)}>
        <Button
          aria-disabled={off}
          onClick={() => flipOrSay(isPaused(main) ? { verb: 'resume' } : { verb: 'pause', switch: main.id })}
        >
          {isPaused(main) ? <Play /> : <Pause />}
          {ours.length > 1 ? `Resume all ${ours.length} pauses` : labelOf(main)}
        </Button>
      </Tooltip>
      <Menu
        trigger={
          <Button iconOnly aria-label="More ways to pause" disabled={readOnly}>
            <ChevronDown />
          </Button>
        }
      >
        {switches.map((view) => (
          <MenuItem
            key={view.id}
            description={aboutOf(view)}
            onSelect={() => flipOrSay({ verb: isPaused(view) ? 'resume' : 'pause', switch: view.id })}
          >
            {labelOf(view)}
          </MenuItem>
        ))}
        {switches
          .filter(({ pause }) => pause?.state === 'undone')
          .map(({ id, subject }) => (
            <MenuItem key={id} onSelect={() => flipOrSay({ verb: 'resume', switch: id })}>
              Forget the undone pause of {subject}
            </MenuItem>
          ))}
        <MenuSeparator />
        <MenuItem disabled={running.length === 0} onSelect={() => setAskingReason(true)}>
          Pause with a reason…
        </MenuItem>
      </Menu>
      {askingReason && (
        <ReasonDialog
          switches={running}
          onPause={(id, reason) => flip({ verb: 'pause', switch: id, reason })}
          onClose={() => setAskingReason(false)}
        />
      )}
    </div>
  );
}
