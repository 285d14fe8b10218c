import { languages } from 'monaco-editor/editor.js';
import { useEffect, useEffectEvent } from 'react';
import { useEditor } from './editor-context.ts';
import { asText } from './schema-help.ts';

type Hover = { title: string; lines: string[] } | undefined;

/** Adds plain text to the hover over a line of the enclosing editor. */
export function useLineHover(hoverAt: (line: number) => Promise<Hover>): void {
  const editor = useEditor();
  const ask = useEffectEvent(hoverAt);
  useEffect(() => {
    const provider = languages.registerHoverProvider('yaml', {
      async provideHover(model, { lineNumber }) {
        const hover = model === editor.getModel() ? await ask(lineNumber) : undefined;
        if (!hover) return undefined;
        return {
          contents: [{ value: [`**${asText(hover.title)}**`, ...hover.lines.map(asText)].join('  \n') }],
        };
      },
    });
    return () => provider.dispose();
  }, [editor]);
}
