import { posix } from 'node:path';
import { isFailure } from '#core/api/failure.ts';
import { dig, isObject, type Json, listAt, objectAt, stringAt, textsIn } from '#core/json/value.ts';
import { scrub } from '#core/secrets/scrub.ts';
import { documentsIn } from '#core/source/manifests.ts';

type Contents = ReadonlyMap<string, Uint8Array | string>;

const textOf = (content: Uint8Array | string = ''): string => Buffer.from(content).toString();

/** Each line whole, and what follows its key, since a message may quote either. */
const linesOf = (text: string): string[] =>
  text.split(/\r?\n/).flatMap((line) => [line.trim(), line.replace(/^[^=:]*[=:]/, '').trim()]);

function generated(generator: Json, folder: string, contents: Contents): string[] {
  const files = ['files', 'envs', 'env'].flatMap((key) => textsIn(dig(generator, key)));
  const texts = files.map((file) => textOf(contents.get(posix.join(folder, file.replace(/^.*=/, '')))));
  return [...textsIn(dig(generator, 'literals')), ...texts].flatMap(linesOf);
}

function inText(text: string, folder: string, contents: Contents): string[] {
  if (!/secret/i.test(text)) return [];
  try {
    return documentsIn(folder, text).flatMap((document) => inValue(document, folder, contents));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return linesOf(text);
  }
}

function inValue(value: Json, folder: string, contents: Contents): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => inValue(item, folder, contents));
  if (!isObject(value)) return [];
  const patch = stringAt(value, 'patch') ?? '';
  const patchFile = textOf(contents.get(posix.join(folder, stringAt(value, 'path') ?? '')));
  const generators = value.kind === 'SecretGenerator' ? [value] : listAt(value, 'secretGenerator');
  return [
    ...(value.kind === 'Secret' ? textsIn([value.data ?? null, value.stringData ?? null]) : []),
    ...generators.flatMap((generator) => generated(generator, folder, contents)),
    ...(objectAt(value, 'target').kind === 'Secret' ? linesOf(`${patch}\n${patchFile}`) : []),
    ...inText(patch, folder, contents),
    ...inValue(Object.values(value), folder, contents),
  ];
}

/** Where a program quotes its input whole: a patch, a plugin's settings, a line's bytes, a value taken for an alias or a key. */
const QUOTED_INPUT =
  /(?<=\[patch: )"(?:[^"\\]|\\.)*"|(?<=with config: )`.*`|\[\d+(?: \d+)+\]|(?<=unknown anchor )'[^']*'|(?<=invalid map key: )[^\n]*/gs;

export const withoutQuotedInput = (message: string): string => message.replaceAll(QUOTED_INPUT, '…');

/** Kustomize's message, without what the files of its build put into Secrets. */
export function withoutSecrets(message: string, contents: Contents): string {
  const values = [...contents].flatMap(([path, content]) =>
    inText(textOf(content), posix.dirname(path), contents),
  );
  return scrub(withoutQuotedInput(message), values);
}
