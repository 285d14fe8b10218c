import type { editor } from 'monaco-editor/editor.js';
import { createContext, use } from 'react';

export type CodeEditor = editor.IStandaloneCodeEditor;

export const EditorContext = createContext<CodeEditor | undefined>(undefined);

/** The editor of the enclosing YamlEditor. */
export function useEditor(): CodeEditor {
  const instance = use(EditorContext);
  if (!instance) throw new Error('useEditor needs a YamlEditor around it');
  return instance;
}
