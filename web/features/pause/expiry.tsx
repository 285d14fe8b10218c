import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { rightsToFlip, useFlip } from '#web/api/pause.ts';
import { useConfirmation } from '#web/shared/rights/use-confirmation.tsx';
import { useAskingWrite } from '#web/shared/pausing/use-side-effects.tsx';
import { PermittedMenuItem } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuLabel, MenuSeparator } from '#web/ui/menu.tsx';
import { useNow } from '#web/ui/use-now.ts';
import { describeSpan, extendedBy } from './countdown.ts';
import styles from './reconciler-line.module.css';
import { DURATIONS, ExpiryNeeds } from '#web/shared/pausing/terms.tsx';
import { toastFlip } from './toast-flip.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: SwitchView;
  until: string;
}

/** The countdown of a timed pause, and the means to extend it. */
export function Expiry({ context, objectRef, view, until }: Props): ReactNode {
  const left = Date.parse(until) - useNow(1000);
  const rights = rightsToFlip(context, [view]);
  const { confirm, dialog } = useConfirmation(rights.context);
  const flip = useFlip(context, objectRef);
  const { mutate, isPending, question } = useAskingWrite({
    verb: 'Extend',
    action: `extend the pause of ${view.subject} in ${rights.context}`,
    send: (duration: () => string, accept) =>
      flip({ verb: 'pause', switch: view.id, for: duration(), confirm: !!view.harm, accept }),
    announce: (reply) => toastFlip('Extended the pause of', context, [view], reply),
  });
  const extend = (duration: () => string): void =>
    confirm(`Extend the pause of ${view.subject}`, () => mutate(duration));

  return (
    <p className={styles.row}>
      <time dateTime={until} title={new Date(until).toLocaleString()}>
        {view.pause?.overdue || left <= 0 ? (
          <Badge tone="bad">Overdue by {describeSpan(Math.abs(left))}</Badge>
        ) : (
          <b>Resumes in {describeSpan(left)}</b>
        )}
      </time>
      <Menu
        trigger={
          <Button size="small" busy={isPending}>
            Extend
          </Button>
        }
      >
        <MenuLabel>
          <WritesTo context={rights.context} />
        </MenuLabel>
        {DURATIONS.map(({ label, minutes }) => (
          <PermittedMenuItem
            key={label}
            {...rights}
            onSelect={() => extend(() => extendedBy(minutes, until, Date.now()))}
          >
            By {label}
          </PermittedMenuItem>
        ))}
        <MenuSeparator />
        <PermittedMenuItem {...rights} onSelect={() => extend(() => 'forever')}>
          Until resumed
        </PermittedMenuItem>
      </Menu>
      <span>
        <ExpiryNeeds />
      </span>
      {dialog}
      {question}
    </p>
  );
}
