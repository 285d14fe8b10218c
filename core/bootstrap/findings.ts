import type { Check } from '#core/api/bootstrap.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { type Failure, isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';

/** What a read gave: the thing, why it could not be read, or nothing if it does not exist. */
export type Reading<Value = JsonObject> = Value | Failure | undefined;

export const known = <Value>(reading: Reading<Value>): Value | undefined =>
  isFailure(reading) ? undefined : reading;

export type Finding = Omit<Check, 'id'>;

export const pass = (message: string, see?: ObjectRef): Finding => ({ result: 'pass', message, see });

export function warn(message: string, fix?: string, see?: ObjectRef): Finding {
  return { result: 'warn', message, fix, see };
}

export function fail(message: string, fix?: string, see?: ObjectRef): Finding {
  return { result: 'fail', message, fix, see };
}

/** An object that cannot be read gives a warning, never a failure. */
export function unread(what: string, { code, message }: Failure): Finding {
  const verb = code === 'forbidden' ? 'may' : 'could';
  return { ...warn(`Not checked: ${what} ${verb} not be read (${message})`), unchecked: true };
}

export const firstFailure = (checks: Check[]): Check | undefined =>
  checks.find(({ result }) => result === 'fail');
