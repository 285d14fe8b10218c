import { type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'react-router';
import type { BulkChangeRequest, BulkRunRequest, BulkUndoRequest } from '#core/api/bulk.ts';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';

const BulkReview = lazyWhenIdle(async () => (await import('./bulk-review.tsx')).BulkReview);

export type BulkReviewRequest = {
  context: string;
  /** Such as "Restart". The dialog adds the number of objects. */
  title: string;
} & (
  | Pick<BulkChangeRequest, 'objects' | 'change'>
  | { objects: BulkUndoRequest['objects']; undoes: true }
  | { objects: BulkRunRequest['objects']; runs: true }
);

let show: ((request: BulkReviewRequest) => void) | undefined;
let lastId = 0;

/**
 * Opens one review for a change to several objects, which may be of different kinds. It outlives its caller.
 *
 *     openBulkReview({ context, title: 'Restart', objects: refs, change: { restart: true } });
 */
export function openBulkReview(request: BulkReviewRequest): void {
  show?.(request);
}

/** Rendered once, by the shell. Going to another page closes the dialog, and a run that has begun goes on. */
export function BulkReviewHost(): ReactNode {
  const { pathname } = useLocation();
  const [open, setOpen] = useState<{ id: number; request: BulkReviewRequest }>();
  useEffect(() => {
    show = (request) => setOpen({ id: ++lastId, request });
    return () => setOpen(undefined);
  }, [pathname]);
  return open && <BulkReview key={open.id} request={open.request} onClose={() => setOpen(undefined)} />;
}
