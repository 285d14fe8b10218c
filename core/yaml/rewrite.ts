import { isFailure } from '#core/api/failure.ts';
import { equal, type Json } from '#core/json/value.ts';
import { mapYaml, mapYamlDocuments, type SourceMap } from './source-map.ts';
import { Splicer } from './splice.ts';
import { writeYaml } from './write.ts';

/** Changing an anchored value changes its aliases, and the next pass spells those out. */
const PASSES = 3;

/** `read` finds the document in each attempt at the text. */
function spliced(
  text: string,
  value: Json,
  read: (text: string) => SourceMap | undefined,
): string | undefined {
  let attempt = text;
  try {
    for (let pass = 0; pass < PASSES; pass++) {
      const map = read(attempt);
      if (map && equal(map.value, value)) return attempt;
      if (!map?.root) break;
      attempt = new Splicer(attempt).document(map.root, value);
    }
  } catch (error) {
    if (!isFailure(error)) throw error;
  }
  return undefined;
}

/**
 * Changes the text as little as it can so that it reads as `value`: other lines keep their comments,
 * quoting and order. The result is read back, and if it is not `value`, the whole text is written anew.
 */
export const rewriteYaml = (text: string, value: Json): string =>
  spliced(text, value, mapYaml) ?? writeYaml(value);

/** The same for one of a text's documents, but it gives nothing where the whole would have to be written anew. */
export const rewriteDocument = (text: string, index: number, value: Json): string | undefined =>
  spliced(text, value, (attempt) => mapYamlDocuments(attempt)[index]);
