import { isFailure } from '#core/api/failure.ts';
import { applyConfiguration, beyondApply } from '#core/edit/apply-configuration.ts';
import { isChosenAnew, type Probe } from '#core/edit/probe.ts';
import { describeChanges, type PlannedChange } from '#core/edit/describe.ts';
import { diff } from '#core/edit/diff.ts';
import { heldBy, typedFields } from '#core/edit/settle.ts';
import { assertStorable } from '#core/edit/size.ts';
import { entriesOf, writeEntry } from '#core/fields/entries.ts';
import { setOf, union } from '#core/fields/field-set.ts';
import { claimsElsewhere } from '#core/fields/other-versions.ts';
import { describePath } from '#core/fields/path.ts';
import { equal, type Json, type JsonObject } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { Denial } from '#server/cluster/denial.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { dryRunApply, dryRunPatch } from './requests.ts';

export interface Plan extends Probe {
  method: 'apply' | 'patch' | 'none';
  /** What is applied, if the method is `apply`. */
  configuration: JsonObject;
  changes: PlannedChange[];
  warnings: string[];
}

/** Whether a forced apply of the configuration ends as the probe did. */
async function applyGivesOutcome(
  client: ClusterClient,
  probe: Probe,
  configuration: JsonObject,
): Promise<boolean> {
  const { manager, outcome, shape } = probe;
  try {
    const { body } = await applyObject(client, configuration, { manager, force: true, dryRun: true });
    return diff(manifestOf(outcome), manifestOf(body), shape).every((difference) =>
      isChosenAnew(probe, difference),
    );
  } catch (error) {
    if (error instanceof Denial || (error instanceof ClusterError && error.code !== 'credentials'))
      return false;
    throw error;
  }
}

interface Preview extends ClusterReply {
  /** Set if this is the preview of an apply. */
  applied?: JsonObject;
}

/** The preview where admission denies the patch: a policy may allow only applies, and most edits need no more. */
async function previewByApply(
  client: ClusterClient,
  manager: string,
  live: JsonObject,
  target: JsonObject,
  denial: Denial,
): Promise<Preview> {
  const shape = await shapeOf(client, live);
  // The apply would delete what we hold under another version's name.
  if (claimsElsewhere(live, shape).some((entry) => entry.manager === manager)) throw denial;
  const typed = diff(manifestOf(live), target, shape);
  const set = typed.filter(({ op }) => op === 'add' || op === 'replace').map(({ path }) => path);
  const applied = applyConfiguration(live, target, shape, union(setOf(set), heldBy(live, manager)), typed);
  const reply = await dryRunApply(client, live, applied, manager).catch((error: unknown) => {
    throw isFailure(error, 'invalid') && !(error instanceof Denial) ? denial : error;
  });

  const missed = beyondApply(typed, target, manifestOf(reply.body), shape);
  if (!missed) return { ...reply, applied };
  const verb = missed.op === 'remove' ? 'delete' : 'reorder';
  throw new Denial(`${denial.message}. Only a patch can ${verb} ${describePath(missed.path)}.`);
}

async function preview(
  client: ClusterClient,
  manager: string,
  live: JsonObject,
  target: JsonObject,
): Promise<Preview> {
  if (equal(target, manifestOf(live))) return { body: live, warnings: [] };
  return dryRunPatch(client, live, target, manager).catch((error: unknown) => {
    if (error instanceof Denial) return previewByApply(client, manager, live, target, error);
    throw error;
  });
}

/** Has the API server preview a write, and chooses how to make it. Writes nothing. */
export async function planWrite(
  client: ClusterClient,
  manager: string,
  live: JsonObject,
  target: JsonObject,
): Promise<Plan> {
  const reply = await preview(client, manager, live, target);
  assertStorable(reply.body, live);
  const shape = await shapeOf(client, live, reply.body);
  const probe: Probe = { manager, shape, live, target, outcome: reply.body };
  const { changes, warnings } = describeChanges(probe);
  const described = {
    ...probe,
    changes,
    warnings: [...reply.warnings, ...warnings],
  };
  if (changes.length === 0) return { ...described, method: 'none', configuration: {} };

  if (reply.applied) return { ...described, method: 'apply', configuration: reply.applied };
  const fields = union(typedFields(probe), heldBy(live, manager));
  const configuration = applyConfiguration(
    live,
    target,
    shape,
    fields,
    diff(manifestOf(live), target, shape),
  );
  const method = (await applyGivesOutcome(client, probe, configuration)) ? 'apply' : 'patch';
  return { ...described, method, configuration };
}

function groundsOf(object: JsonObject): Json {
  const entries = entriesOf(object).filter((entry) => entry.subresource !== 'status');
  return [manifestOf(object), entries.map((entry) => writeEntry({ ...entry, time: undefined }))];
}

/** A plan outlives changes to status, so that a busy object leaves time to write between two of them. */
export function stillHolds(plan: Plan, live: JsonObject, target: JsonObject): boolean {
  return equal(plan.target, target) && equal(groundsOf(plan.live), groundsOf(live));
}
