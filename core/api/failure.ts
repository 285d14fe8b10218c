import type { CommitPreview } from './commit.ts';
import type { Change, Overlap } from './edit.ts';
import type { ResumePreview } from './pause.ts';

export const FAILURE_STATUS = {
  'bad-request': 400,
  /** Kadastre's own token is missing or wrong. */
  unauthorized: 401,
  /** The cluster refused the user's credential, or none could be had. */
  credentials: 401,
  forbidden: 403,
  'read-only': 403,
  'not-found': 404,
  conflict: 409,
  stale: 409,
  exists: 409,
  'too-large': 413,
  invalid: 422,
  internal: 500,
  /** The cluster could not be reached, or did not answer as it should. */
  unavailable: 502,
} as const;

export type FailureCode = keyof typeof FAILURE_STATUS;

/** One cause of a failure, placed in the user's text where that is known. Lines count from 1. */
export interface Problem {
  message: string;
  pointer?: string;
  /** For input that comes as several files. */
  file?: string;
  line?: number;
  /** For a value under a Secret's `data` that may be meant as text: it is not base64, or decodes to binary. */
  encoding?: 'plain' | 'binary';
}

/** A value of a request that its route does not take. */
export interface BrokenRule {
  /** Keys and positions in the body or the query. */
  path: (string | number)[];
  /** "must be a whole number". */
  rule: string;
}

export interface FailureDetails {
  broken?: BrokenRule[];
  problems?: Problem[];
  changes?: Change[];
  overlaps?: Overlap[];
  /** What admission would change along with a repair, pause or resume. Send them back as `accept`. */
  sideEffects?: string[];
  /** The request goes ahead if it is sent again with `confirm`. */
  confirmable?: boolean;
  /** The review of a resume that has more at risk than was `reviewed`. */
  resumption?: ResumePreview;
  /** The edit as it is now, where that is not the one that was `approved`, or cannot be committed. */
  commit?: CommitPreview;
  /** The URLs of repositories that must be connected first. */
  connect?: string[];
}

/** The `error` of a failed reply. */
export interface FailureBody extends FailureDetails {
  code: FailureCode;
  message: string;
}

/** An error whose message is meant for the user. Anything else that is thrown is a bug. */
export class Failure extends Error {
  readonly code: FailureCode;
  readonly details: FailureDetails;

  constructor(code: FailureCode, message: string, details: FailureDetails = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }

  toBody(): FailureBody {
    return { code: this.code, message: this.message, ...this.details };
  }
}

/** The same failure, with a sentence on what it leaves behind. */
export function withNote(error: unknown, note: string): unknown {
  return isFailure(error) ? new Failure(error.code, `${error.message} ${note}`, error.details) : error;
}

export function isFailure(error: unknown, ...codes: FailureCode[]): error is Failure {
  return error instanceof Failure && (codes.length === 0 || codes.includes(error.code));
}
