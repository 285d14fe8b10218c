import { Failure } from '#core/api/failure.ts';

/** A write was sent, and the cluster did not say what became of it. */
export class Unconfirmed extends Failure {
  constructor(cause: string) {
    super('unavailable', `${cause} The change may or may not have been made: look before you try again.`);
  }
}
