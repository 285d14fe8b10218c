import { editor } from 'monaco-editor/editor.js';
import { type ReactNode, useEffect, useRef } from 'react';
import { commonOptions } from './create-editor.ts';
import styles from './yaml-editor.module.css';

/** Monaco blanks a side's label at the start, and each time that it goes between one column and two. */
function keepLabel(side: editor.ICodeEditor, ariaLabel: string): void {
  side.updateOptions({ ariaLabel });
  side.onDidChangeConfiguration(() => {
    if (side.getRawOptions().ariaLabel !== ariaLabel) side.updateOptions({ ariaLabel });
  });
}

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
    keepLabel(instance.getOriginalEditor(), 'Before');
    keepLabel(instance.getModifiedEditor(), 'After');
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
