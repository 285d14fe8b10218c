import { useEffect, useEffectEvent } from 'react';
import { useEditor } from './editor-context.ts';

/** Adds an item to the editor's context menu, which acts on the cursor's line. */
export function useEditorAction(
  label: string,
  keybinding: number | undefined,
  action: (line: number) => void,
): void {
  const editor = useEditor();
  const run = useEffectEvent(() => action(editor.getPosition()?.lineNumber ?? 0));
  useEffect(() => {
    const keybindings = keybinding === undefined ? [] : [keybinding];
    const added = editor.addAction({
      id: label,
      label,
      keybindings,
      contextMenuGroupId: 'navigation',
      run: () => run(),
    });
    return () => added.dispose();
  }, [editor, label, keybinding]);
}
