import { ChevronDown } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { SwitchView } from '#core/api/pause.ts';
import { describeSwitch } from '#core/pause/words.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { rightsToFlip } from '#web/api/pause.ts';
import { PermittedMenuItem } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuLabel, MenuSeparator } from '#web/ui/menu.tsx';
import { asksFirst, KIND_LABELS, pauseLabel, resumeLabel } from '#web/shared/pausing/labels.ts';

interface Props {
  context: string;
  switches: SwitchView[];
  onPause: (view: SwitchView) => void;
  onResume: (view: SwitchView) => void;
  onTerms: () => void;
}

export function SwitchMenu({ context, switches, onPause, onResume, onTerms }: Props): ReactNode {
  const itemsOf = (view: SwitchView): ReactNode => (
    <Fragment key={view.id}>
      {!isInForce(view) && (
        <PermittedMenuItem
          {...rightsToFlip(context, [view])}
          description={
            <>
              {describeSwitch(view)} <WritesTo context={view.context ?? context} />
            </>
          }
          onSelect={() => onPause(view)}
        >
          {pauseLabel(view)}
          {asksFirst(view) && '…'}
        </PermittedMenuItem>
      )}
      {view.pause && (
        <PermittedMenuItem
          {...rightsToFlip(context, [view])}
          description={
            <>
              {isInForce(view) && `Covers ${view.reach}. `}
              <WritesTo context={view.context ?? context} />
            </>
          }
          onSelect={() => onResume(view)}
        >
          {resumeLabel([view])}
        </PermittedMenuItem>
      )}
    </Fragment>
  );
  return (
    <Menu
      trigger={
        <Button iconOnly aria-label="More ways to pause">
          <ChevronDown />
        </Button>
      }
    >
      {[...new Set(switches.map(({ kind }) => kind))].map((kind) => (
        <Fragment key={kind}>
          <MenuLabel>{KIND_LABELS[kind]}</MenuLabel>
          {switches.filter((view) => view.kind === kind).map(itemsOf)}
          <MenuSeparator />
        </Fragment>
      ))}
      <PermittedMenuItem context={context} needs={[]} disabled={switches.every(isInForce)} onSelect={onTerms}>
        Pause with a reason or a duration…
      </PermittedMenuItem>
    </Menu>
  );
}
