import { createHash } from 'node:crypto';
import { canonicalJson } from '#core/json/text.ts';

/** Names what a preview showed, so that a yes can be held to it. */
export const digestOf = (shown: unknown): string =>
  createHash('sha256').update(canonicalJson(shown)).digest('hex').slice(0, 16);
