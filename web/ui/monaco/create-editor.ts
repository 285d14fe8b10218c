import { editor } from 'monaco-editor/editor.js';
import type { CodeEditor } from './editor-context.ts';
import './setup.ts';
import { followTheme, token } from './theme.ts';

// Colour means an owner. The editor's own option for this does not reach a model.
editor.onDidCreateModel((model) =>
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  }),
);

export function commonOptions(): editor.IEditorOptions {
  return {
    automaticLayout: true,
    fontFamily: token('--font-mono'),
    fontSize: 12.5,
    lineHeight: 20,
    padding: { top: 8, bottom: 8 },
    lineNumbersMinChars: 4,
    lineDecorationsWidth: 2,
    minimap: { enabled: false },
    guides: { indentation: false },
    overviewRulerBorder: false,
    hideCursorInOverviewRuler: true,
    renderLineHighlightOnlyWhenFocus: true,
    scrollBeyondLastLine: false,
    scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
  };
}

/** It shows nothing until `openText`. */
export function createEditor(host: HTMLElement): CodeEditor {
  const stopFollowing = followTheme();
  const instance = editor.create(host, {
    model: null,
    ...commonOptions(),
    tabSize: 2,
    detectIndentation: false,
    fixedOverflowWidgets: true,
    quickSuggestions: { other: true, strings: true },
    suggest: { showIcons: false },
    // Enter must never turn a typed value into some other word of the document.
    wordBasedSuggestions: 'off',
    acceptSuggestionOnEnter: 'off',
    unusualLineTerminators: 'off',
  });
  instance.onDidDispose(stopFollowing);
  return instance;
}

export function openText(instance: CodeEditor, text: string): void {
  const model = editor.createModel(text, 'yaml');
  model.setEOL(editor.EndOfLineSequence.LF);
  instance.setModel(model);
  instance.onDidDispose(() => model.dispose());
}
