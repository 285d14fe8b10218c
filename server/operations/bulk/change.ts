import type { BulkChangeRequest, BulkEvent, BulkUndoRequest, RunOptions, Selected } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult, WriteOptions } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { describeRef, uidOf } from '#core/object/identity.ts';
import { isOn, pauseOptions } from '#core/pause/switches.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { readReconciled, viewAfter } from '#server/operations/reconcilers/reconcilers.ts';
import { eachObject, type Report } from './each.ts';
import { SharedPauses } from './shared-pauses.ts';

type Target = Selected & Pick<WriteOptions, 'take' | 'pause'>;
type Submit<Item> = (ref: ObjectRef, item: Item, options: WriteOptions) => Promise<EditResult>;

/** The switch that a review of one object offers, then the wider ones against the same reconciler. */
async function protections(
  client: ClusterClient,
  ref: ObjectRef,
  preview: EditResult,
): Promise<SwitchView[]> {
  const offered = new Set(preview.changes.flatMap(({ forecast }) => forecast.preventedBy ?? []));
  if (offered.size === 0) return [];
  const reconciled = await readReconciled(client, ref);
  const options = pauseOptions(reconciled).filter((option) => !isOn(option));
  const against = options.find(({ definition }) => offered.has(definition.id))?.against;
  const ids = options.filter((option) => option.against === against).map(({ definition }) => definition.id);
  const views = viewAfter(client, reconciled, []).switches.filter(({ id }) => against && ids.includes(id));
  return views.slice(views.findIndex(({ id }) => offered.has(id)));
}

function submitEach<Item extends Target>(
  client: ClusterClient,
  request: RunOptions & { objects: Item[] },
  submit: Submit<Item>,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  const pauses = new SharedPauses(client);

  async function act(ref: ObjectRef, item: Item): Promise<Report> {
    const { take, pause, uid = uidOf(await getObject(client, ref)) } = item;
    const send = (dryRun?: boolean): Promise<EditResult> =>
      submit(ref, item, { uid, take, dryRun, reason: pause?.reason });
    const result = await (pause && !request.dryRun ? pauses.under(ref, pause, send) : send(request.dryRun));
    if (result.method === 'none') return { status: 'unchanged', uid, result };
    if (!request.dryRun) return { status: 'done', uid, result };
    return { status: 'previewed', uid, result, switches: await protections(client, ref, result) };
  }
  return eachObject(request, { act, conclude: async () => ({ warnings: await pauses.takeBack() }) }, signal);
}

export function changeObjects(
  client: ClusterClient,
  { change: common, take, pause, ...request }: BulkChangeRequest,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  const objects = request.objects.map(({ change = common, ...own }) => {
    if (!change) throw new Failure('bad-request', `No change is given for ${describeRef(own)}.`);
    return Object.assign({ change, take, pause }, own);
  });
  return submitEach(
    client,
    { ...request, objects },
    (ref, { change, reviewed }, options) => changeObject(client, ref, { change, reviewed, ...options }),
    signal,
  );
}

/** An undo is an edit from the text that was written, so a field that someone has changed since is not touched. */
export function undoChanges(
  client: ClusterClient,
  request: BulkUndoRequest,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  return submitEach(
    client,
    request,
    (ref, { uid, undo: { written, earlier } }, options) =>
      editObject(client, ref, { ...options, uid, base: written, draft: earlier.yaml, restores: earlier }),
    signal,
  );
}
