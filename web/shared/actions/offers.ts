import { isCronJob, rollsOut, takesImages } from '#core/actions/kinds.ts';
import type { Right } from '#core/api/access.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';

/** Each is also the parameter that opens it from the object's URL: `?scale`. */
export type ActionId = 'restart' | 'scale' | 'rollback' | 'set-image' | 'run';

export interface Offer<Id extends string = ActionId> {
  id: Id;
  /** In the palette, the object's name follows. */
  label: string;
  appliesTo: (resource: Resource) => boolean;
  needs: (ref: ObjectRef) => Right;
}

const toPatch = (ref: ObjectRef): Right => ({ ...ref, verb: 'patch' });

export const toRun = ({ namespace }: ObjectRef): Right => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  namespace,
  verb: 'create',
});

export const OFFERS: Offer[] = [
  { id: 'run', label: 'Run', appliesTo: isCronJob, needs: toRun },
  { id: 'restart', label: 'Restart', appliesTo: rollsOut, needs: toPatch },
  {
    id: 'scale',
    label: 'Scale',
    appliesTo: ({ subresources }) => subresources.includes('scale'),
    needs: toPatch,
  },
  { id: 'rollback', label: 'Roll back', appliesTo: rollsOut, needs: toPatch },
  { id: 'set-image', label: 'Set image', appliesTo: takesImages, needs: toPatch },
];
