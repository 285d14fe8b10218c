import { Failure, type FailureCode, type Problem } from '#core/api/failure.ts';
import { type Steps, stepsToScalars, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal, type JsonObject, stringAt } from '#core/json/value.ts';
import { type Cause, causesOf } from './causes.ts';
import { resolveReference } from './field-reference.ts';

function describeSteps(steps: Steps): string {
  return steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
}

function problemOf({ field, message, isCulprit }: Cause, sent: JsonObject, live: JsonObject): Problem {
  if (field === undefined) return { message };
  const named = resolveReference(sent, field).toSorted((a, b) => b.length - a.length);
  const culprits = named
    .flatMap((steps): Steps[] =>
      isCulprit ? stepsToScalars(valueAtSteps(sent, steps)).map((rest) => [...steps, ...rest]) : [],
    )
    .filter((steps) => isCulprit?.(valueAtSteps(sent, steps) ?? null, steps.map(String)));
  const isChanged = (steps: Steps): boolean => !equal(valueAtSteps(sent, steps), valueAtSteps(live, steps));
  const place = [...culprits, ...named].find(isChanged) ?? named[0] ?? [];
  const name = (culprits.includes(place) ? describeSteps(place) : field).replace(/^\./, '') || 'A value';
  const separator = /^[A-Z]/.test(message) ? ': ' : ' ';
  return { message: name + separator + message, pointer: place.length > 0 ? toPointer(place) : undefined };
}

/** Placing one in the text can take a pass over the whole object, and each of its keys may be wrong. */
const MAX_PROBLEMS = 20;

const WEBHOOK_DOWN = /^.*?failed calling webhook "([^"]*)": (.*)$/s;
const WEBHOOK_ADVICE =
  'The admission webhook $1 must approve this change and does not answer, so nothing was written. ' +
  'Bring its service back, or have its failurePolicy set to Ignore. The cluster said: $2';

/** Puts the API server's refusal of a write in plain words, placed in `sent`. */
export function explainStatus(
  code: FailureCode,
  status: JsonObject,
  sent: JsonObject,
  live: JsonObject = {},
): Failure {
  const message = stringAt(status, 'message') ?? 'The cluster refused the request.';

  if (WEBHOOK_DOWN.test(message))
    return new Failure('unavailable', message.replace(WEBHOOK_DOWN, WEBHOOK_ADVICE));
  const causes = causesOf(status, sent);
  const problems = causes.slice(0, MAX_PROBLEMS).map((cause) => problemOf(cause, sent, live));
  if (causes.length > MAX_PROBLEMS)
    problems.push({ message: `There are ${causes.length - MAX_PROBLEMS} more.` });
  if (problems.length === 0) return new Failure(code, message);
  return new Failure('invalid', problems.map((problem) => problem.message).join('\n'), { problems });
}
