import { decode } from 'js-base64';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import { toPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  member,
  objectAt,
  stringAt,
} from '#core/json/value.ts';
import {
  annotationOf,
  describeRef,
  labelOf,
  nameOf,
  refOf,
  resourceVersionOf,
} from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { readYaml } from '#core/yaml/read.ts';
import { KUSTOMIZE_GROUP } from './common.ts';
import { BadSubstitution, envsubst } from './envsubst.ts';

type Variable = readonly [name: string, value: string];

/** The variables of `postBuild.substituteFrom`. A later one wins. */
export interface StoredVariables {
  variables: Variable[];
  secretValues: string[];
  version: string[];
}

function variablesIn(map: JsonObject, read = (text: string): string => text): Variable[] {
  return Object.keys(map).map((name) => [name, read(stringAt(map, name) ?? '').replaceAll('\n', '')]);
}

export async function readVariables(kustomization: JsonObject, lookup: Lookup): Promise<StoredVariables> {
  const own = refOf(kustomization);
  const holders = await Promise.all(
    listAt(kustomization, 'spec', 'postBuild', 'substituteFrom').map(async (entry) => {
      const isSecret = stringAt(entry, 'kind') === 'Secret';
      const ref = {
        apiVersion: 'v1',
        kind: isSecret ? 'Secret' : 'ConfigMap',
        namespace: own.namespace,
        name: stringAt(entry, 'name') ?? '',
      };
      const holder = await lookup.get(ref).catch((error: unknown) => {
        if (isFailure(error, 'not-found') && member(entry, 'optional') === true) return {};
        throw withNote(
          error,
          `${nameOf(own)} takes variables from ${describeRef(ref)}, so its source cannot be built without it.`,
        );
      });
      return {
        isSecret,
        holder,
        variables: variablesIn(objectAt(holder, 'data'), isSecret ? decode : undefined),
      };
    }),
  );
  return {
    variables: holders.flatMap(({ variables }) => variables),
    secretValues: holders
      .flatMap(({ isSecret, variables }) => (isSecret ? variables.map(([, value]) => value) : []))
      .filter(Boolean),
    version: holders.map(({ holder }) => resourceVersionOf(holder)),
  };
}

const NEEDS_ESCAPES = /[^\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]| \n|\n.* $/s;
const NEEDS_QUOTES = /^[ #,[\]{}&*!|>'"%@`]|^[-?] |^---|^\.\.\.|:( |$)| #| $/;

/**
 * Flux substitutes in an object's YAML as Go writes it, with as few quotes as can be, and reads the result. So
 * `"${REPLICAS}"` becomes a number, an empty value becomes null, and a value can bring quotes of its own.
 */
function substituteText(text: string, variables: ReadonlyMap<string, string>): Json {
  if (!text.includes('$')) return text;
  const reread = (yaml: string): Json =>
    member(readYaml(`value: ${envsubst(yaml, variables)}`), 'value') ?? null;
  if (NEEDS_ESCAPES.test(text)) return reread(JSON.stringify(text));
  if (text.includes('\n')) return envsubst(text, variables);
  return reread(NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text);
}

const asKey = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value));

function substituteIn(object: JsonObject, variables: ReadonlyMap<string, string>): JsonObject {
  const inText = (text: string, steps: string[]): Json => {
    try {
      return substituteText(text, variables);
    } catch (error) {
      const place = `${toPointer(steps)} of ${describeRef(refOf(object))}`;
      if (error instanceof BadSubstitution)
        throw new Failure(
          'invalid',
          `Flux cannot read a \${…} in ${place}. Correct it in Git, or write $\${…} to keep it as text.`,
        );
      if (!isFailure(error)) throw error;
      throw new Failure(
        'invalid',
        `With its variables filled in, ${place} is not valid YAML. Put quotes into the variable's value.`,
      );
    }
  };
  const inMap = (map: JsonObject, steps: string[]): JsonObject =>
    Object.fromEntries(
      Object.entries(map).map(([key, value]) => [asKey(inText(key, steps)), inValue(value, [...steps, key])]),
    );
  function inValue(value: Json, steps: string[]): Json {
    if (typeof value === 'string') return inText(value, steps);
    if (Array.isArray(value)) return value.map((item, index) => inValue(item, [...steps, String(index)]));
    return isObject(value) ? inMap(value, steps) : value;
  }
  return inMap(object, []);
}

const OPT_OUT = `${KUSTOMIZE_GROUP}/substitute`;

/** With no variable at all, Flux leaves even a `${NAME:=default}` as it is, unless it is told otherwise. */
export function substitute(objects: JsonObject[], postBuild: JsonObject, stored: Variable[]): JsonObject[] {
  const variables = new Map([...stored, ...variablesIn(objectAt(postBuild, 'substitute'))]);
  if (variables.size === 0 && postBuild.substituteStrategy !== 'Always') return objects;
  const misnamed = [...variables.keys()].find((name) => !/^[_a-z]\w*$/i.test(name));
  if (misnamed !== undefined)
    throw new Failure(
      'invalid',
      `Flux refuses the variable ${JSON.stringify(misnamed)}. Name it with only letters, digits and _.`,
    );
  return objects.map((object) =>
    [labelOf(object, OPT_OUT), annotationOf(object, OPT_OUT)].includes('disabled')
      ? object
      : substituteIn(object, variables),
  );
}
