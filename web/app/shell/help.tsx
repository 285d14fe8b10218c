import type { ReactNode } from 'react';
import { useContextInfo } from '#web/api/session.ts';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import { finishGuide, showHelp, useHelp } from './help-state.ts';

const Guide = lazyWhenIdle(async () => (await import('#web/features/help/guide.tsx')).Guide);
const Shortcuts = lazyWhenIdle(async () => (await import('#web/features/help/shortcuts.tsx')).Shortcuts);

export function Help({ context }: { context: string }): ReactNode {
  const { sandbox, readOnly } = useContextInfo(context);
  const { guide, shortcuts } = useHelp();
  useShortcut({ key: '?' }, () => showHelp({ shortcuts: true }));
  return (
    <>
      {guide && sandbox && !readOnly && (
        <Guide context={context} onFinish={finishGuide} onDismiss={() => showHelp({ guide: false })} />
      )}
      {shortcuts && <Shortcuts onClose={() => showHelp({ shortcuts: false })} />}
    </>
  );
}
