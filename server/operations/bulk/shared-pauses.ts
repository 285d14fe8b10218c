import { randomUUID } from 'node:crypto';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult } from '#core/api/edit.ts';
import { isFailure, withNote } from '#core/api/failure.ts';
import type { PauseRequest } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { takeBack } from '#server/operations/edit/submit.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';

/**
 * The pauses that one run makes for its changes. Objects that name the same reconciler's switch join one pause.
 * A failed change leaves it only at the end of the run, so that the reconciler does not run between two objects.
 */
export class SharedPauses {
  readonly #client: ClusterClient;
  readonly #made = new Set<string>();
  readonly #unneeded: { before: JsonObject; id: string; pause: string }[] = [];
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

    const before = await getObject(this.#client, ref);
    const edit = { id: randomUUID(), reviewed: preview.changes.map(({ path }) => path) };
    const joining = this.#turn.then(() => pauseObject(this.#client, ref, request, edit));
    this.#turn = joining.catch(() => undefined);
    const { made, switches, warnings } = await joining.catch((error: unknown) => {
      throw withNote(error, 'This was the pause: the change was not sent.');
    });
    const pause = describeRef(switches.find(({ id }) => id === made?.switch)?.on ?? ref);
    // What there is to say of a pause is said once, and not again to each object that joins it.
    const said = this.#made.has(pause) ? [] : warnings;
    this.#made.add(pause);
    try {
      const result = await send();
      return { ...result, warnings: [...said, ...result.warnings] };
    } catch (error) {
      if (isFailure(error) && !(error instanceof Unconfirmed))
        this.#unneeded.push({ before, id: edit.id, pause });
      throw error;
    }
  }

  /** Takes each failed change off its pause, which ends with the last that needs it. Says how that went. */
  async takeBack(): Promise<string[]> {
    const notes = new Map<string, string>();
    for (const { before, id, pause } of this.#unneeded) {
      const note = await takeBack(this.#client, before, id);
      if (note) notes.set(pause, `${pause}: ${note}`);
    }
    return [...notes.values()];
  }
}
