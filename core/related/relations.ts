import type { Relation } from '#core/api/related.ts';

interface Terms {
  /** The same link, seen from its other end. */
  inverse: Relation;
  /** It comes before the object: it sends it traffic, makes it, scales it or needs it. */
  upstream: boolean;
  /** What is followed from there. Following everything would reach the whole namespace. */
  next: Relation[];
}

export const RELATIONS: Record<Relation, Terms> = {
  gateway: { inverse: 'attached-route', upstream: true, next: [] },
  route: { inverse: 'backend', upstream: true, next: ['gateway'] },
  service: { inverse: 'selected', upstream: true, next: ['route'] },
  owner: { inverse: 'child', upstream: true, next: ['owner', 'autoscaler'] },
  autoscaler: { inverse: 'scale-target', upstream: true, next: [] },
  user: { inverse: 'used', upstream: true, next: [] },
  'attached-route': { inverse: 'gateway', upstream: false, next: ['backend'] },
  backend: { inverse: 'route', upstream: false, next: ['selected'] },
  selected: { inverse: 'service', upstream: false, next: [] },
  child: { inverse: 'owner', upstream: false, next: ['child'] },
  'scale-target': { inverse: 'autoscaler', upstream: false, next: [] },
  used: { inverse: 'user', upstream: false, next: [] },
};
