import type { ObjectView } from '#core/api/object.ts';

/** In the server's YAML only a top-level key starts in the first column, or an item of its list. */
const STATUS_BLOCK = /(?<=^|\n)status:(?: [^\n]*)?\n(?:(?:(?: |- )[^\n]*)?\n)*/;

/** Parts a view into the text that a person edits and the text that only controllers write. */
export function splitStatus(view: ObjectView): { manifest: ObjectView; status?: ObjectView } {
  const status = STATUS_BLOCK.exec(view.yaml)?.[0];
  if (status === undefined) return { manifest: view };
  return {
    manifest: { ...view, yaml: view.yaml.replace(STATUS_BLOCK, '') },
    status: { ...view, yaml: status },
  };
}
