import { editor } from 'monaco-editor/editor.js';
import { type ReactNode, useEffect, useRef } from 'react';
import { commonOptions } from './create-editor.ts';
import styles from './yaml-editor.module.css';

/** Two texts side by side where there is room, read-only, with the unchanged lines folded. Fills its parent. */
export function YamlDiff({ before, after }: { before: string; after: string }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!host.current) return undefined;
    const instance = editor.createDiffEditor(host.current, {
      ...commonOptions(),
      readOnly: true,
      lineDecorationsWidth: 16,
      ignoreTrimWhitespace: false,
      hideUnchangedRegions: { enabled: true, contextLineCount: 6 },
      renderSideBySideInlineBreakpoint: 640,
      diffWordWrap: 'on',
      renderGutterMenu: false,
      renderOverviewRuler: false,
    });
    // Monaco blanks the labels that it is given at the start.
    instance.getOriginalEditor().updateOptions({ ariaLabel: 'Before' });
    instance.getModifiedEditor().updateOptions({ ariaLabel: 'After' });
    const [original, modified] = [editor.createModel(before, 'yaml'), editor.createModel(after, 'yaml')];
    const compared = instance.createViewModel({ original, modified });
    instance.setModel(compared);
    return () => [instance, compared, original, modified].forEach((part) => part.dispose());
  }, [before, after]);
  return (
    <div className={styles.frame}>
      <div ref={host} className={styles.host} />
    </div>
  );
}
