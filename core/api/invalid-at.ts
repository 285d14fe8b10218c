import { type Steps, toPointer } from '#core/json/pointer.ts';
import { Failure } from './failure.ts';

/** Bad input at one field, which the editor can then mark. */
export function invalidAt(steps: Steps, message: string): Failure {
  return new Failure('invalid', message, { problems: [{ pointer: toPointer(steps), message }] });
}
