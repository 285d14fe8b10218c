import Anser from 'anser';
import type { LogColour, LogLine, LogStyle } from '#core/api/logs.ts';
import { LOG_LIMITS } from './limits.ts';

/** By which of red, green and blue are strong. */
const COLOURS: Record<string, LogColour> = {
  '100': 'red',
  '010': 'green',
  '110': 'yellow',
  '001': 'blue',
  '101': 'magenta',
  '011': 'cyan',
};

/** The nearest colour that reads well in both themes. Black, white and greys have none. */
function nearest(rgb: string): LogColour | undefined {
  const channels = rgb.split(',').map(Number);
  const strongest = Math.max(...channels);
  return COLOURS[channels.map((channel) => Number(channel > strongest * 0.6)).join('')];
}

/** Control characters become their pictures, such as ␛, so that a saved log cannot drive a terminal. */
function visible(text: string): string {
  return text.replaceAll(/[^\P{Cc}\t]/gu, (control) =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
  );
}

/** Takes a line's escape sequences out of its text, and keeps what they say of colour and weight. */
export function readAnsi(raw: string): Pick<LogLine, 'text' | 'styles'> {
  if (!raw.includes('\x1b[')) return { text: visible(raw) };
  let text = '';
  const styles: LogStyle[] = [];
  for (const { content, fg, bg, decorations } of Anser.ansiToJson(raw, { remove_empty: true })) {
    const start = text.length;
    text += visible(content);
    const colour = nearest(fg ?? '') ?? nearest(bg ?? '');
    const bold = decorations.includes('bold');
    if (colour || bold) styles.push({ start, end: text.length, colour, ...(bold && { bold }) });
  }
  return styles.length > 0 && styles.length <= LOG_LIMITS.styles ? { text, styles } : { text };
}
