import { type Steps, toPointer } from '#core/json/pointer.ts';
import { Failure, type Problem } from './failure.ts';

/** Bad input at one field, which the editor can then mark. */
export function invalidAt(steps: Steps, message: string, more?: Pick<Problem, 'encoding'>): Failure {
  return new Failure('invalid', message, { problems: [{ pointer: toPointer(steps), message, ...more }] });
}
