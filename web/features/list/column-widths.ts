import type { Row } from '#core/api/socket.ts';
import type { ViewColumn } from '#core/list/columns.ts';

const SAMPLE_SIZE = 200;
const CHECKBOX = 3;
const WIDEST = 64;
/** Room for a cell's padding, and for the arrow in a heading. */
const MARGIN = 4;

/**
 * A `grid-template-columns` that fits a sample of the rows, and its least width in characters. It cannot be left to the browser, which sees
 * only the rows on screen and would shift the columns while they scroll.
 */
export function columnWidths(
  columns: readonly ViewColumn[],
  rows: readonly Row[],
): { tracks: string; least: number } {
  const step = Math.ceil(rows.length / SAMPLE_SIZE);
  const sample = Array.from({ length: SAMPLE_SIZE }, (_, index) => rows[index * step] ?? []).flat();
  const tracks = columns.map((column, index) => {
    const lengths = column.ticks ? [6] : sample.map((row) => column.text(row, row.printedAt).length);
    const heading = column.title.length + MARGIN;
    const wanted = Math.min(WIDEST, Math.max(heading, ...lengths.map((length) => length + MARGIN)));
    const least = Math.min(wanted, Math.max(heading, index === 0 ? 28 : 18));
    const extra = index === 0 ? CHECKBOX : 0;
    return { least: least + extra, wanted: wanted + extra };
  });
  return {
    tracks: tracks.map(({ least, wanted }) => `minmax(${least}ch, ${wanted}fr)`).join(' '),
    least: tracks.reduce((sum, { least }) => sum + least, 0),
  };
}
