import type { Reconciliation, SwitchView } from '#core/api/pause.ts';
import { listOf } from '#core/words.ts';
import { toast, toastWarnings } from '#web/ui/toast.tsx';

/** Says what was done to these switches, and in which cluster: a switch may live in another. */
export function toastFlip(done: string, context: string, views: SwitchView[], reply: Reconciliation): void {
  if (views.length > 0)
    toast(`${done} ${listOf(views.map((view) => `${view.subject} in ${view.context ?? context}`))}.`);
  toastWarnings(reply);
}
