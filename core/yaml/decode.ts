import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { failureOnLine } from './source-text.ts';

/** A file's text as kubectl reads it: UTF-8, or UTF-16 with a byte order mark, which PowerShell writes. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    // kubectl would store U+FFFD in place of each letter that it cannot read.
    const [readable = ''] = legacyHookDecode(bytes).split('\ufffd', 1);
    const line = readable.split('\n').length;
    throw failureOnLine(line, 'This is not UTF-8 or UTF-16 text. Save the file as UTF-8.');
  }
}
