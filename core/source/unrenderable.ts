import { Failure } from '#core/api/failure.ts';

/** The source may be sound, but takes what Kadastre lacks here: a key, a plugin, a download or a program. */
export class Unrenderable extends Failure {}

/** The same failure in other words, and still `Unrenderable` if it was. */
export const reworded = (error: Failure, message: string): Failure =>
  new (error instanceof Unrenderable ? Unrenderable : Failure)(error.code, message, error.details);
