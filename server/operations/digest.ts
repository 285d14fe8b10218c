import { createHash } from 'node:crypto';
import { canonicalJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';

/** Names what a preview showed, so that a yes can be held to it. */
export const digestOf = (shown: Json): string =>
  createHash('sha256').update(canonicalJson(shown)).digest('base64url').slice(0, 16);
