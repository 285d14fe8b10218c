import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { type Draft, isDirty, shownBase } from '#core/draft/draft.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import { YamlDiff } from '#web/ui/monaco/yaml-diff.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import { ExportMenu } from './export-menu.tsx';
import styles from './toolbar.module.css';

interface Props {
  objectRef: ObjectRef;
  draft: Draft;
  children: ReactNode;
}

/** The row above the editor: its children, then the diff and the exports. */
export function Toolbar({ objectRef, draft, children }: Props): ReactNode {
  const [comparing, setComparing] = useState(false);
  const close = (): void => setComparing(false);
  useShortcut({ alt: 'd' }, () => setComparing(!comparing));

  return (
    <div className={styles.toolbar}>
      {children}
      <Button variant="ghost" size="small" onClick={() => setComparing(true)}>
        <Kbd>Alt D</Kbd> Diff
      </Button>
      <ExportMenu objectRef={objectRef} draft={draft} />
      {comparing && (
        <Dialog
          bare
          title="Side-by-side diff"
          onClose={close}
          actions={<Button onClick={close}>Close</Button>}
        >
          <div className={styles.sides}>
            <strong>Before your edit</strong>
            <strong>{isDirty(draft) ? 'Your draft' : 'Your draft, with no change yet'}</strong>
          </div>
          <div className={styles.diff}>
            <YamlDiff before={shownBase(draft.base, draft.revealed).yaml} after={draft.text} />
          </div>
        </Dialog>
      )}
    </div>
  );
}
