import { type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { isSecret } from '#core/secrets/mask.ts';

/** One complaint of the API server about its input. */
export interface Cause {
  /** As the server names it, which may be only a list or map around the fault. */
  field?: string;
  message: string;
  /** Picks the faulty value out of all those within `field`. */
  isCulprit?: (value: Json, keys: string[]) => boolean;
}

const GO_TYPES: [RegExp, string][] = [
  [/^string$/, 'a string. Put it in quotes'],
  [/^u?int\d*$/, 'a whole number in range, without quotes'],
  [/^bool$/, 'true or false, without quotes'],
  [/^\[\]/, 'a list'],
  [/^(map\[|\w+\.)/, 'a map'],
];

const QUANTITY = /^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;
const QUANTITY_FIELDS =
  /^(limits|requests|hard|capacity|overhead|max|min|default|defaultRequest|sizeLimit|averageValue)$/;

/** The server does not say which quantity it could not read. */
const BAD_QUANTITY: Cause = {
  field: '',
  message: 'must be a quantity, such as 512Mi, 1G or 250m.',
  isCulprit: (value, keys) =>
    typeof value === 'string' &&
    !QUANTITY.test(value) &&
    keys.slice(-2).some((key) => QUANTITY_FIELDS.test(key)),
};

/** The complaint about a JSON Patch that does not decode begins by quoting the whole object. */
const QUOTED_OBJECT = /^Invalid value: "(?:[^"\\]+|\\.)*": /s;

function decodingCauses(complaint: string): Cause[] {
  if (/quantities must match|unable to parse (quantity's suffix|numeric part of quantity)/.test(complaint))
    return [BAD_QUANTITY];
  const unknown = [...complaint.matchAll(/unknown field "([^"]*)"/g)];
  if (unknown.length > 0)
    return unknown.map(([, field]) => ({ field, message: 'is not a field of this kind.' }));
  const [, field, type = ''] =
    /cannot unmarshal .* into Go struct field \w*\.(\S+) of type (\S+)/.exec(complaint) ?? [];
  if (field === undefined) return [{ message: complaint }];
  const expected = GO_TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? `of type ${type}`;
  const isCulprit = type === 'string' ? (value: Json): boolean => typeof value !== 'string' : undefined;
  return [{ field, message: `must be ${expected}.`, isCulprit }];
}

/** An apply that does not decode is answered with 500. */
function applyCauses(message: string): Cause[] {
  const [, undecodable] = /^failed to convert new object .*? to proper version: (.*)$/s.exec(message) ?? [];
  if (undecodable !== undefined) return decodingCauses(undecodable);
  if (!message.startsWith('failed to create typed patch object')) return [];
  const causes = [...message.matchAll(/(?:: |\n +)(\.[^\n]*?): ([^\n]*)/g)].map(([, field, cause = '']) => ({
    field,
    message: cause
      .replace(/^field not declared in schema/, 'is not a field of this kind.')
      .replace(/^expected string, got .*/, 'must be a string. Put it in quotes.')
      .replace(/^expected (.*?), got .*/, 'has the wrong type: expected $1.'),
  }));
  return causes.length > 0 ? causes : [{ message }];
}

function validationCause(field: string | undefined, message: string, sent: JsonObject): Cause {
  if (/is immutable|may not change once set/.test(message)) {
    const remedy = 'To change it, delete the object and create it again.';
    return { field, message: `cannot be changed once the object exists. ${remedy}` };
  }
  // A quoted struct buries the cause, and a Secret's quoted value must not be shown.
  const quote = isSecret(sent) ? /^(Invalid value): .*: /s : /^(Invalid value): .{120,}?[}\]"]: /s;
  return { field, message: message.replace(quote, '$1: ') };
}

/** What a Status says is wrong with `sent`. Empty if it is about something else. */
export function causesOf(status: JsonObject, sent: JsonObject): Cause[] {
  if (status.reason !== 'Invalid') return applyCauses(stringAt(status, 'message') ?? '');
  return listAt(status, 'details', 'causes').flatMap((cause) => {
    const [field, message = ''] = [stringAt(cause, 'field'), stringAt(cause, 'message')];
    if (field === 'patch') return decodingCauses(message.replace(QUOTED_OBJECT, ''));
    return [validationCause(field === '<nil>' || field === '[]' ? undefined : field, message, sent)];
  });
}
