import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { describeRef, refId } from '#core/object/identity.ts';

/** Refuses a request that names one object twice, even at two API versions. */
export function assertDistinct(refs: ObjectRef[]): void {
  const ids = refs.map(refId);
  const twice = refs.find((ref, index) => ids.indexOf(refId(ref)) < index);
  if (twice) throw new Failure('bad-request', `${describeRef(twice)} is named twice.`);
}
