import { isFailure } from '#core/api/failure.ts';
import { equal, type Json } from '#core/json/value.ts';
import { mapYaml, type SourceMap } from './source-map.ts';
import { Splicer } from './splice.ts';
import { writeYaml } from './write.ts';

/** Changing an anchored value changes its aliases, and the next pass spells those out. */
const PASSES = 3;

function mapIfValid(text: string): SourceMap | undefined {
  try {
    return mapYaml(text);
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}

/**
 * Changes the text as little as it can so that it reads as `value`: other lines keep their comments,
 * quoting and order. The result is read back, and if it is not `value`, the whole text is written anew.
 */
export function rewriteYaml(text: string, value: Json): string {
  let attempt = text;
  for (let pass = 0; pass < PASSES; pass++) {
    const map = mapIfValid(attempt);
    if (map && equal(map.value, value)) return attempt;
    if (!map?.root) break;
    attempt = new Splicer(attempt).document(map.root, value);
  }
  return writeYaml(value);
}
