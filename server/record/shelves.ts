import { createHash } from 'node:crypto';
import pMap from 'p-map';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import type { Files } from './files.ts';
import { FILES_AT_ONCE, isWhole } from './folder.ts';
import { toLine } from './lines.ts';

// Each kept value is a file, which is replaced as a whole. So the last writer wins, and nothing needs compacting.

export const KEPT = 'kept';
/** Reached only while nothing can be written. */
const MOST_UNWRITTEN = 100_000;

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);
const folderOf = (shelf: string): string => `${KEPT}/${hashOf(shelf)}`;

interface Unwritten {
  shelf: string;
  key: string;
  value: Json | undefined;
}

export class Shelves {
  readonly #unwritten = new Map<string, Unwritten>();

  keep(shelf: string, key: string, value: Json | undefined): void {
    this.#unwritten.set(`${folderOf(shelf)}/${hashOf(key)}`, { shelf, key, value });
    if (this.#unwritten.size > MOST_UNWRITTEN)
      this.#unwritten.delete(this.#unwritten.keys().next().value ?? '');
  }

  /** Takes the unwritten values as they are now, to be written once the entries that led to them are. That returns their size. */
  snapshot(): (files: Files) => Promise<number> {
    const all = [...this.#unwritten];
    return async (files) => {
      let bytes = 0;
      const write = async ([path, each]: [string, Unwritten]): Promise<void> => {
        const line = each.value === undefined ? '' : toLine(stringifyJson([each.key, each.value]));
        await (line ? files.replace(path, line) : files.remove(path));
        bytes += line.length;
        if (this.#unwritten.get(path) === each) this.#unwritten.delete(path);
      };
      await pMap(all, write, { concurrency: FILES_AT_ONCE });
      return bytes;
    };
  }

  async read(files: Files | undefined, shelf: string): Promise<Map<string, Json>> {
    const unwritten = [...this.#unwritten.values()].filter((each) => each.shelf === shelf);
    const values = new Map<string, Json>();
    const read = async ({ path }: { path: string }): Promise<void> => {
      for (const line of (await files?.lines(path)) ?? [])
        values.set(...(parseJson(line.toString()) as [string, Json]));
    };
    await pMap((await files?.list(folderOf(shelf)))?.filter(isWhole) ?? [], read, {
      concurrency: FILES_AT_ONCE,
    });
    for (const { key, value } of unwritten) {
      if (value === undefined) values.delete(key);
      else values.set(key, value);
    }
    return values;
  }
}
