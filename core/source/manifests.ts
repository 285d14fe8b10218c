import { Failure, isFailure } from '#core/api/failure.ts';
import { isObject, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { decodeText } from '#core/yaml/decode.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import { Unrenderable } from './unrenderable.ts';

/** A file's documents. A failure names the line and no more, since the parser may quote a Secret's value. */
export function documentsIn(file: string, content: Uint8Array | string): Json[] {
  try {
    const text = typeof content === 'string' ? content : decodeText(content);
    return readYamlDocuments(text).map(({ value }) => value);
  } catch (error) {
    if (!isFailure(error, 'invalid', 'bad-request')) throw error;
    const line = error.details.problems?.[0]?.line;
    throw new Failure('invalid', `${file}${line ? `:${line}` : ''} is not valid YAML. Correct it in Git.`);
  }
}

/** The objects among these documents, with each List opened. */
export const objectsAmong = (documents: Json[]): JsonObject[] =>
  documents
    .filter(isObject)
    .flatMap((object) =>
      stringAt(object, 'kind')?.endsWith('List') && Array.isArray(object.items)
        ? objectsAmong(listAt(object, 'items'))
        : [object],
    );

export const isEncrypted = (text: string): boolean => /\bENC\[AES256_GCM,data:/.test(text);

export function refuseEncrypted(file: string, content: Uint8Array): void {
  if (!isEncrypted(new TextDecoder().decode(content))) return;
  throw new Unrenderable(
    'invalid',
    `${file} is encrypted with SOPS, and Kadastre decrypts nothing. To read the rest of this source, deploy the encrypted files from a folder of their own.`,
  );
}
