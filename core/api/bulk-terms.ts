// Apart from the schemas, so that the page can know these without loading zod.
import type { Outcome } from './bulk.ts';

/** The most objects in one request. */
export const BULK_LIMIT = 200;

export const isTrouble = ({ status }: Pick<Outcome, 'status'>): boolean =>
  status === 'failed' || status === 'moved' || status === 'unconfirmed';
