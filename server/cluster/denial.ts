import { Failure } from '#core/api/failure.ts';
import type { ClusterRequest } from './client.ts';

/**
 * A webhook or a policy refused a write. It may answer with any status, so here 409 is no race, 401 no
 * expired credential, 404 no missing object and 500 no fault. Nothing was written.
 */
export class Denial extends Failure {
  constructor(message: string) {
    super('invalid', message);
  }
}

/** Anchored, since other refusals quote the object, whose status may itself quote a denial. */
const DENIALS = {
  webhook: /^admission webhook "([^"]*)" denied the request:? ?(.*)$/s,
  policy:
    /^(?:\S+ (?:"[^"]*" )?is forbidden: )?ValidatingAdmissionPolicy '([^']*)' (?:with binding '[^']*' )?denied request: (.*)$/s,
};

/** A policy may be about the manager or the method, and the user chose neither. */
function howSent({ method, contentType, query }: ClusterRequest): string {
  if (method !== 'PATCH' || !query?.fieldManager) return '';
  const how = contentType === 'application/apply-patch+yaml' ? 'an apply' : 'a patch';
  return ` (sent as ${how} by the field manager ${query.fieldManager})`;
}

/** The denial that the message of a Status reports, if it is one. */
export function denialIn(message: string, request: ClusterRequest): Denial | undefined {
  for (const [judge, pattern] of Object.entries(DENIALS)) {
    const [, name, reason] = pattern.exec(message) ?? [];
    if (name !== undefined)
      return new Denial(`The admission ${judge} ${name} refused this change: ${reason}${howSent(request)}`);
  }
  return undefined;
}
