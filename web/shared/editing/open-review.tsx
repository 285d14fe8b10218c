import { type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectChange } from '#core/api/edit.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { DraftStart } from '#core/draft/draft.ts';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';

const ReviewDialog = lazyWhenIdle(async () => (await import('./review-dialog.tsx')).ReviewDialog);

/** For an edit that depends on what the object holds now: its new text, made from a fresh view. */
type Rewrite = (view: ObjectView) => Promise<Partial<DraftStart> & { text: string; warnings?: string[] }>;

export type ReviewRequest = {
  context: string;
  objectRef: ObjectRef;
  /** Such as "Set the image". The dialog adds the object's name. */
  title: string;
  /** Offered if the review cannot start, since what the request rests on may be out of date. */
  refresh?: { label: string; run: () => void };
} & ({ change: ObjectChange } | { rewrite: Rewrite });

let show: ((request: ReviewRequest) => void) | undefined;
let lastId = 0;

/**
 * Opens the review in a dialog, with conflicts, forecast, pause offer and undo. The dialog outlives its caller,
 * so a row may vanish once its change is written.
 *
 *     openReview({ context, objectRef, title: 'Suspend', change: { merge: { spec: { suspend: true } } } });
 */
export function openReview(request: ReviewRequest): void {
  show?.(request);
}

/** Rendered once, by the shell. Going to another page closes the dialog. */
export function ReviewHost(): ReactNode {
  const { pathname } = useLocation();
  const [open, setOpen] = useState<{ id: number; request: ReviewRequest }>();
  useEffect(() => {
    show = (request) => setOpen({ id: ++lastId, request });
    return () => setOpen(undefined);
  }, [pathname]);
  return open && <ReviewDialog key={open.id} request={open.request} onClose={() => setOpen(undefined)} />;
}
