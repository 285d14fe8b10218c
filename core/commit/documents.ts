import { utf8toString } from '@exodus/bytes/utf8.js';
import { isFailure } from '#core/api/failure.ts';
import { type Steps, valueAtSteps, withValueAtSteps } from '#core/json/pointer.ts';
import type { Json } from '#core/json/value.ts';
import type { GitSource, Inputs, Span } from '#core/source/recipe.ts';
import { type Locate, type Written, writtenIn } from '#core/source/written.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import { rewriteDocument } from '#core/yaml/rewrite.ts';
import type { SourceEdit } from './source-edit.ts';

/** A part of a source, which can give the edit that changes it: none if that would change nothing, or cannot be done. */
export interface Editable<Value = Json> {
  value: Value;
  write(value: Value): SourceEdit[];
}

/** Nothing if the file is missing, or is not UTF-8. */
export async function openFile(
  inputs: Inputs,
  repository: GitSource,
  path: string,
): Promise<Editable<string> | undefined> {
  const bytes = await inputs.filesOf(repository).read(path);
  try {
    const before = bytes && utf8toString(bytes);
    if (before === undefined) return undefined;
    return {
      value: before,
      write: (after) => (after === before ? [] : [{ files: [{ repository, path, before, after }] }]),
    };
  } catch {
    return undefined;
  }
}

export const partOf = (whole: Editable, steps: Steps): Editable => ({
  value: valueAtSteps(whole.value, steps) ?? null,
  write: (value) => whole.write(withValueAtSteps(whole.value, steps, value) ?? null),
});

/** The YAML documents in a file, or in a field such as an inline patch. Writing one keeps the rest of the text. */
export function documentsOf(holder: Editable<string> | Editable | undefined): Editable[] {
  const text = holder?.value;
  if (!holder || typeof text !== 'string') return [];
  try {
    return readYamlDocuments(text).map(({ value }, index) => ({
      value,
      write(changed) {
        const rewritten = rewriteDocument(text, index, changed);
        return rewritten === undefined || rewritten === text ? [] : holder.write(rewritten);
      },
    }));
  } catch (error) {
    if (isFailure(error)) return [];
    throw error;
  }
}

/** Where a value is written: the innermost document that holds it, and the way to it from there. */
export interface Spot {
  document: Editable;
  steps: string[];
  isInline: boolean;
}

const spanOf = ({ origin }: Written): Span | undefined =>
  origin && 'span' in origin ? origin.span : undefined;

/** The value at this span of a file. An inline patch is opened. */
export function spotAt(file: Editable<string>, span: Span): Spot | undefined {
  const holds = (written: Written): boolean => {
    const own = spanOf(written);
    return own !== undefined && own.start <= span.start && span.end <= own.end;
  };
  function search(holder: Editable<string> | Editable, text: string, locate: Locate): Spot | undefined {
    const roots = writtenIn(text, locate);
    const index = roots.findIndex(holds);
    const [document, steps] = [documentsOf(holder)[index], [] as string[]];
    let written = roots[index];
    if (!document || !written) return undefined;
    for (let child; (child = [...written.children].find(([, each]) => holds(each)));) {
      steps.push(child[0]);
      written = child[1];
    }
    const isPatch = holder === file && /(^|\/)(patch|patchesStrategicMerge\/\d+)$/.test(steps.join('/'));
    const { value, locateInside } = written;
    const inner =
      isPatch &&
      typeof value === 'string' &&
      locateInside &&
      search(partOf(document, steps), value, locateInside);
    return inner || { document, steps, isInline: holder !== file };
  }
  const repository = { url: '' };
  return search(file, file.value, (line, start, end) => ({
    repository,
    file: '',
    line,
    span: { start, end },
  }));
}
