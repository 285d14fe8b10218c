import { type ReactNode, useEffect, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { type Draft, isDirty, shownBase } from '#core/draft/draft.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import { YamlDiff } from '#web/ui/monaco/yaml-diff.tsx';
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

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      // By code, since Option-D is a character on a Mac.
      if (event.code !== 'KeyD' || !event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      setComparing((open) => !open);
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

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
