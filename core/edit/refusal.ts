import { Failure, type FailureCode, type Problem } from '#core/api/failure.ts';
import { type Steps, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { isSecret, scrub } from '#core/secrets/mask.ts';
import { resolveReference } from './field-reference.ts';

interface Cause {
  field?: string;
  message: string;
  /** The field is a map or list of strings, and the fault is in one of its values. */
  wantsString?: boolean;
}

const GO_TYPES: [RegExp, string][] = [
  [/^string$/, 'a string. Put it in quotes'],
  [/^u?int\d*$/, 'a whole number in range'],
  [/^bool$/, 'true or false'],
  [/^\[\]/, 'a list'],
  [/^(map\[|\w+\.)/, 'a map'],
];

/** The complaint about a JSON Patch that does not decode begins by quoting the whole object. */
const QUOTED_OBJECT = /^Invalid value: "(?:[^"\\]+|\\.)*": /s;

function decodingCauses(complaint: string): Cause[] {
  const unknown = [...complaint.matchAll(/unknown field "([^"]*)"/g)];
  if (unknown.length > 0)
    return unknown.map(([, field]) => ({ field, message: 'is not a field of this kind.' }));
  const [, field, type = ''] =
    /cannot unmarshal .* into Go struct field \w*\.(\S+) of type (\S+)/.exec(complaint) ?? [];
  if (field === undefined) return [{ message: complaint }];
  const expected = GO_TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? `of type ${type}`;
  return [{ field, message: `must be ${expected}.`, wantsString: type === 'string' }];
}

/** An apply that does not fit the schema is answered with 500, and a line for each field. */
function schemaCauses(message: string): Cause[] {
  if (!message.startsWith('failed to create typed patch object')) return [];
  return [...message.matchAll(/(?:: |\n +)(\.[^\n]*?): ([^\n]*)/g)].map(([, field, cause = '']) => ({
    field,
    message: cause
      .replace(/^field not declared in schema/, 'is not a field of this kind.')
      .replace(/^expected (.*?), got .*/, 'has the wrong type: expected $1.'),
  }));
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

function causesOf(status: JsonObject, sent: JsonObject): Cause[] {
  const listed = listAt(status, 'details', 'causes').flatMap((cause) => {
    const [field, message = ''] = [stringAt(cause, 'field'), stringAt(cause, 'message')];
    if (field === 'patch') return decodingCauses(message.replace(QUOTED_OBJECT, ''));
    return [validationCause(field === '<nil>' ? undefined : field, message, sent)];
  });
  return listed.length > 0 ? listed : schemaCauses(stringAt(status, 'message') ?? '');
}

function nonStringsIn(value: Json | undefined, steps: Steps): Steps[] {
  if (typeof value !== 'object' || value === null) return [steps];
  const inside = Object.entries(value).filter(([, child]) => typeof child !== 'string');
  return inside.length > 0 ? inside.map(([key]) => [...steps, key]) : [steps];
}

function problemOf({ field, message, wantsString }: Cause, sent: JsonObject, live: JsonObject): Problem {
  if (!field) return { message };
  const places = resolveReference(sent, field)
    .flatMap((steps) => (wantsString ? nonStringsIn(valueAtSteps(sent, steps), steps) : [steps]))
    .filter((steps) => !wantsString || typeof valueAtSteps(sent, steps) !== 'string')
    .toSorted((a, b) => b.length - a.length);
  const place =
    places.find((steps) => !equal(valueAtSteps(sent, steps), valueAtSteps(live, steps))) ?? places[0];
  const separator = /^[A-Z]/.test(message) ? ': ' : ' ';
  return {
    message: `${field.replace(/^\./, '')}${separator}${message}`,
    pointer: place?.length ? toPointer(place) : undefined,
  };
}

const ADMISSION: [RegExp, FailureCode, string][] = [
  [
    /^.*?admission webhook "([^"]*)" denied the request:? ?(.*)$/s,
    'invalid',
    'The admission webhook $1 refused this change: $2',
  ],
  [
    /^.*?ValidatingAdmissionPolicy '([^']*)' with binding '[^']*' denied request: (.*)$/s,
    'invalid',
    'The admission policy $1 refused this change: $2',
  ],
  [
    /^.*?failed calling webhook "([^"]*)": (.*)$/s,
    'unavailable',
    'The admission webhook $1 must approve this change and does not answer, so nothing was written. ' +
      'Bring its service back, or have its failurePolicy set to Ignore. The cluster said: $2',
  ],
];

/** Puts the API server's refusal of a write in plain words, placed in `sent`, with no Secret value. */
export function explainStatus(
  code: FailureCode,
  status: JsonObject,
  sent: JsonObject,
  live: JsonObject = {},
): Failure {
  const clean = (text: string): string => scrub(text, sent, live);
  const message = stringAt(status, 'message') ?? 'The cluster refused the request.';

  for (const [pattern, admissionCode, explanation] of ADMISSION) {
    if (pattern.test(message))
      return new Failure(admissionCode, clean(message.replace(pattern, explanation)));
  }
  const isAboutInput = code === 'invalid' || schemaCauses(message).length > 0;
  const problems = (isAboutInput ? causesOf(status, sent) : [])
    .map((cause) => problemOf(cause, sent, live))
    .map((problem) => ({ ...problem, message: clean(problem.message) }));
  if (problems.length === 0) return new Failure(code, clean(message));
  return new Failure('invalid', problems.map((problem) => problem.message).join('\n'), { problems });
}
