/** A repository at one commit, or any other set of files. Paths are from its root, with `/` between folders. */
export interface Files {
  /** Every file in this folder and below it. The root is `''`. */
  list(folder: string): Promise<string[]>;
  /** Nothing if there is no such file. A link is followed only while it stays among these files. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** Where a path leads once its links are followed. Absent where there are no links. */
  realPath?(path: string): Promise<string>;
}

/** New texts, by path. A path that the files lack is added. */
export type FileEdits = ReadonlyMap<string, string>;

export const NO_FILES: Files = { list: async () => [], read: async () => undefined };

export const isInFolder = (path: string, folder: string): boolean =>
  folder === '' || path.startsWith(`${folder}/`);

export function withEdits(files: Files, edits: FileEdits): Files {
  return {
    realPath: files.realPath?.bind(files),
    async list(folder) {
      const edited = [...edits.keys()].filter((path) => isInFolder(path, folder));
      return [...new Set([...(await files.list(folder)), ...edited])];
    },
    async read(path) {
      const text = edits.get(path);
      return text === undefined ? files.read(path) : new TextEncoder().encode(text);
    },
  };
}
