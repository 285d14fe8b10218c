import { crc32 } from 'node:zlib';

// Every file of a record is lines of text, each after its CRC-32 and a tab. So damage costs only the lines that it touches.

const SUM_LENGTH = 8;
const NEWLINE = 0x0a;
const START_OF_A_LINE = /^[\da-f]{0,8}$|^[\da-f]{8}\t/;

export const toLine = (text: string): string =>
  `${crc32(text).toString(16).padStart(SUM_LENGTH, '0')}\t${text}\n`;

/** A last line with no end is no damage: it is being written, or its writer was killed. */
export function readLines(file: Buffer): { lines: Buffer[]; damaged: boolean } {
  const lines: Buffer[] = [];
  let [start, damaged] = [0, false];
  for (let end = file.indexOf(NEWLINE); end >= 0; end = file.indexOf(NEWLINE, start)) {
    const line = file.subarray(start + SUM_LENGTH + 1, end);
    const sum = Number.parseInt(file.toString('latin1', start, start + SUM_LENGTH), 16);
    if (line.length > 0 && crc32(line) === sum) lines.push(line);
    else damaged = true;
    start = end + 1;
  }
  const rest = file.toString('latin1', start, start + SUM_LENGTH + 1);
  return { lines, damaged: damaged || !START_OF_A_LINE.test(rest) };
}
