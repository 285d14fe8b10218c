import type { FileInfo, Folder } from './folder.ts';
import { readLines } from './lines.ts';

/** A folder whose lines can be read without failing. */
export interface Files extends Folder {
  /** The lines that are whole. A file that has others, or cannot be read, is reported. */
  lines(path: string): Promise<string[]>;
}

/** `report` is told what is wrong with each file that is read or removed, or that nothing is. */
export function filesIn(folder: Folder, report: (file: string, fault: string | undefined) => void): Files {
  return {
    ...folder,
    async lines(path) {
      try {
        const { lines, damaged } = readLines((await folder.read(path)) ?? Buffer.alloc(0));
        report(folder.locate(path), damaged ? 'is damaged' : undefined);
        return lines;
      } catch (error) {
        report(folder.locate(path), `cannot be read (${(error as NodeJS.ErrnoException).code})`);
        return [];
      }
    },
    async remove(path) {
      await folder.remove(path);
      report(folder.locate(path), undefined);
    },
  };
}

export const newestFirst = (a: FileInfo, b: FileInfo): number => b.modified - a.modified;

/** The files that must go, newest first, so that the rest are within both limits. */
export function beyond(files: FileInfo[], bytes: number, ageMs: number): FileInfo[] {
  let total = 0;
  return files.toSorted(newestFirst).filter(({ size, modified }) => {
    total += size;
    return total > bytes || modified < Date.now() - ageMs;
  });
}
