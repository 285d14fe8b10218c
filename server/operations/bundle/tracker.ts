import type { BundleEvent, BundleObject } from '#core/api/bundle.ts';
import { countResults } from '#core/bundle/progress.ts';
import { uidOf } from '#core/object/identity.ts';
import type { Outcome } from './run.ts';

export const isSetback = (result: BundleObject['result']): boolean =>
  result === 'failed' || result === 'unconfirmed';

/** The state of each object in a run. Every change to it is also an event. */
export class RunTracker {
  /** What the last event says of the run as a whole. */
  summary: Pick<Extract<BundleEvent, { type: 'done' }>, 'record' | 'warnings'> = {};
  readonly #objects = new Map<string, BundleObject>();
  readonly #emit: (event: BundleEvent) => void;

  constructor(emit: (event: BundleEvent) => void) {
    this.#emit = emit;
  }

  get objects(): BundleObject[] {
    return [...this.#objects.values()];
  }

  get hasFailure(): boolean {
    return this.objects.some(({ result }) => isSetback(result));
  }

  resultOf(id: string): BundleObject['result'] {
    return this.#objects.get(id)?.result;
  }

  add(objects: BundleObject[]): void {
    for (const object of objects) this.#objects.set(object.id, object);
    if (objects.length > 0) this.#emit({ type: 'objects', objects });
  }

  update(id: string, change: Partial<BundleObject>): void {
    const object = this.#objects.get(id);
    if (object) this.add([{ ...object, message: undefined, ...change }]);
  }

  settle(id: string, { result, message, changes, notes, object }: Outcome): void {
    // Those from reading its file stay.
    const all = [...new Set([...(this.#objects.get(id)?.notes ?? []), ...(notes ?? [])])];
    const uid = result === 'recreated' && object && { uid: uidOf(object) };
    this.update(id, {
      ...uid,
      state: 'done',
      result,
      message,
      changes,
      notes: all.length > 0 ? all : undefined,
    });
  }

  /** Ends the run. With an `obstacle`, it ended early, and what has no result is skipped. */
  close(obstacle?: string): void {
    const open = this.objects.filter(({ result }) => !result);
    this.add(open.map((object) => ({ ...object, state: 'done', result: 'skipped' })));
    const message = [obstacle?.replace(/\.?$/, '.'), `${countResults(this.objects)}.`]
      .filter(Boolean)
      .join(' ');
    this.#emit({ type: 'done', ok: !obstacle && !this.hasFailure, message, obstacle, ...this.summary });
  }
}
