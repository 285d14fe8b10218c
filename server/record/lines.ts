import { crc32 } from 'node:zlib';

// Every file of a record is blocks of lines. A block is its CRC-32, then each line after a separator, then a newline.
// So damage costs only the blocks that it touches. The lines are JSON, which has neither of those characters.

const SUM_LENGTH = 8;
const SEPARATOR = '\u001e';
const START_OF_A_BLOCK = new RegExp(`^[\\da-f]{0,8}$|^[\\da-f]{8}${SEPARATOR}`);

export function toBlock(lines: readonly string[]): string {
  const text = lines.join(SEPARATOR);
  return `${crc32(text).toString(16).padStart(SUM_LENGTH, '0')}${SEPARATOR}${text}\n`;
}

/** A last block with no end is no damage: it is being written, or its writer was killed. */
export function readLines(file: Buffer): { lines: string[]; damaged: boolean } {
  const lines: string[] = [];
  let [start, damaged] = [0, false];
  for (let end = file.indexOf('\n'); end >= 0; end = file.indexOf('\n', start)) {
    const block = file.subarray(start + SUM_LENGTH + 1, end);
    const sum = Number.parseInt(file.toString('latin1', start, start + SUM_LENGTH), 16);
    if (block.length === 0 || crc32(block) !== sum) damaged = true;
    else for (const line of block.toString().split(SEPARATOR)) lines.push(line);
    start = end + 1;
  }
  const rest = file.toString('latin1', start, start + SUM_LENGTH + 1);
  return { lines, damaged: damaged || !START_OF_A_BLOCK.test(rest) };
}
