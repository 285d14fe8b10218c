import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult } from '#core/api/edit.ts';
import type { PauseRequest } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { type EditPause, mayHaveLanded, pauseFor } from '#server/operations/edit/submit.ts';

/**
 * The pauses that one run makes for its changes. Objects that name the same reconciler's switch join one pause.
 * A failed change leaves it only at the end of the run, so that the reconciler does not run between two objects.
 */
export class SharedPauses {
  readonly #client: ClusterClient;
  readonly #made = new Set<string>();
  readonly #unneeded: { pause: string; takeBack: EditPause['takeBack'] }[] = [];
  /** Objects join in turn, as they would only race for the one record. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(client: ClusterClient) {
    this.#client = client;
  }

  /** Pauses, then writes. A change that is invalid, stale or empty needs no pause. */
  async under(
    ref: ObjectRef,
    request: PauseRequest,
    send: (dryRun?: boolean) => Promise<EditResult>,
  ): Promise<EditResult> {
    const preview = await send(true);
    if (preview.method === 'none') return preview;

    const joining = this.#turn.then(() => pauseFor(this.#client, ref, request, preview));
    this.#turn = joining.catch(() => undefined);
    const { made, switches, warnings, takeBack } = await joining;
    const pause = describeRef(switches.find(({ id }) => id === made?.switch)?.on ?? ref);
    // What there is to say of a pause is said once, and not again to each object that joins it.
    const said = this.#made.has(pause) ? [] : warnings;
    this.#made.add(pause);
    try {
      const result = await send();
      return { ...result, warnings: [...said, ...result.warnings] };
    } catch (error) {
      if (!mayHaveLanded(error)) this.#unneeded.push({ pause, takeBack });
      throw error;
    }
  }

  /** Takes each failed change off its pause, which ends with the last that needs it. Says how that went. */
  async takeBack(): Promise<string[]> {
    const notes = new Map<string, string>();
    for (const { pause, takeBack } of this.#unneeded) {
      const note = await takeBack();
      if (note) notes.set(pause, `${pause}: ${note}`);
    }
    return [...notes.values()];
  }
}
