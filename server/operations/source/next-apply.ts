import { isFailure } from '#core/api/failure.ts';
import type { Comparison } from '#core/drift/drift.ts';
import { estimateApply } from '#core/drift/estimate.ts';
import { asStored, renderedAs } from '#core/drift/rendered.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { claimsNow } from '#core/reconcilers/claims.ts';
import { Denial } from '#server/cluster/denial.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { type Build, withoutSecrets } from './build.ts';

/** `live` is at the API version that the source uses. No value is masked. */
export interface NextApply extends Comparison {
  /** Set if the cluster did not work out `outcome`: why not, and what was done in its place. */
  caveat?: string;
  /** Set if the cluster would refuse the apply as invalid: its reason. */
  refusal?: string;
}

const ESTIMATED = 'Only the fields that the source sets were compared, without what admission does to them.';

/**
 * What the reconciler's apply of a build makes of the object: a forced dry run under its own manager.
 * Nothing if the build lacks the object. The tool's own rules, such as its ignore lists, are not applied.
 */
export async function nextApplyOf(build: Build, object: JsonObject): Promise<NextApply | undefined> {
  const { client, parent } = build.source;
  const rendered = renderedAs(build.objects, object);
  if (!rendered) return undefined;
  const source = asStored(parent.type.normalise?.(rendered) ?? rendered, object);
  const live = source.apiVersion === object.apiVersion ? object : await getObject(client, refOf(source));
  const shape = await shapeOf(client, live);
  try {
    const options = { manager: parent.type.manager ?? parent.ref.name, force: true, dryRun: true };
    return { live, source, shape, outcome: (await applyObject(client, source, options)).body };
  } catch (error) {
    if (!isFailure(error) || error.code === 'credentials') throw error;
    const reason = withoutSecrets(build.source, error.message);
    const cause =
      error.code === 'forbidden'
        ? `You may not try out the apply of ${nameOf(parent.ref)}, which needs the right to patch: ${reason}`
        : `The cluster refused a trial of the apply of ${nameOf(parent.ref)}: ${reason}`;
    return {
      live,
      source,
      shape,
      outcome: estimateApply(live, source, shape, claimsNow(live, parent)),
      caveat: `${ESTIMATED} ${cause}`,
      refusal: error.code === 'invalid' && !(error instanceof Denial) ? reason : undefined,
    };
  }
}
