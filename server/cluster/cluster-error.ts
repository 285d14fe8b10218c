import { Failure, type FailureCode } from '#core/api/failure.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';

const CODE_BY_STATUS: Record<number, FailureCode> = {
  400: 'invalid',
  401: 'credentials',
  403: 'forbidden',
  404: 'not-found',
  405: 'invalid',
  409: 'conflict',
  413: 'too-large',
  422: 'invalid',
};

/** A refusal by the API server. Its message may quote what was sent, so it is never logged. */
export class ClusterError extends Failure {
  readonly httpStatus: number;
  /** The Status object of the reply. */
  readonly status: JsonObject;

  constructor(httpStatus: number, status: JsonObject) {
    const message = stringAt(status, 'message') ?? `The cluster answered with status ${httpStatus}.`;
    super(CODE_BY_STATUS[httpStatus] ?? 'unavailable', message);
    this.httpStatus = httpStatus;
    this.status = status;
  }
}
