import { type editor, languages, Range } from 'monaco-editor/editor.js';
import type { KindRef } from '#core/api/common.ts';
import { completionsAt, helpAt } from '#core/schema/help.ts';
import type { KindSchema } from '#core/api/schema.ts';
import { kindAt } from '#core/schema/outline.ts';

export type SchemaFor = (kind: KindRef) => Promise<KindSchema | undefined>;

/** Hovers are Markdown. With all punctuation escaped, nothing in them is an image, a link or HTML. */
export function asText(text: string): string {
  return text.replaceAll(/[!-/:-@[-`{-~]/g, '\\$&').replaceAll(/^[ \t]+/gm, '');
}

/** Offers completion and hover docs in one model, until the returned function is called. */
export function offerHelp(own: editor.ITextModel, schemaFor: SchemaFor): () => void {
  async function schemaOnLine(model: editor.ITextModel, line: number): Promise<KindSchema | undefined> {
    const kind = model === own ? kindAt(model.getLinesContent(), line - 1) : undefined;
    return kind && schemaFor(kind);
  }

  const providers = [
    languages.registerCompletionItemProvider('yaml', {
      async provideCompletionItems(model, { lineNumber, column }) {
        const lines = model.getLinesContent();
        const schema = await schemaOnLine(model, lineNumber);
        const completions = schema ? completionsAt(schema, lines, lineNumber - 1, column - 1) : [];
        return {
          suggestions: completions.map(({ name, type, description, text, from }) => ({
            label: { label: name, description: type },
            kind: languages.CompletionItemKind.Property,
            documentation: description,
            insertText: text,
            insertTextRules: languages.CompletionItemInsertTextRule.KeepWhitespace,
            range: new Range(lineNumber, from + 1, lineNumber, column),
          })),
        };
      },
    }),
    languages.registerHoverProvider('yaml', {
      async provideHover(model, { lineNumber, column }) {
        const lines = model.getLinesContent();
        const schema = await schemaOnLine(model, lineNumber);
        const help = schema && helpAt(schema, lines, lineNumber - 1, column - 1);
        if (!help) return undefined;
        const heading = `**${asText(help.name)}** ${asText(help.type)}`;
        return { contents: [{ value: heading }, { value: asText(help.description) }] };
      },
    }),
  ];
  return () => providers.forEach((provider) => provider.dispose());
}
