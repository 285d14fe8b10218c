import type { Forecast } from '#core/api/edit.ts';
import { dig, listAt, stringAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { hasWritten } from '#core/reconcilers/claims.ts';
import {
  type Answer,
  atNextRun,
  atUpgrade,
  type Judge,
  judgeBySource,
  recreation,
  type Situation,
  type Source,
  unknown,
  wholeObject,
} from '#core/reconcilers/forecaster.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { detectsDrift, helmReleaseApplication } from './applications.ts';
import { toolkitReconciler } from './common.ts';
import { helmReleaseDeploys, readHelmReleaseDeploys } from './deploys.ts';
import { helmReleaseRecipe } from './helm-release-recipe.ts';
import { isIgnored } from './ignore-rules.ts';

function correctsDrift({ live, parent, protection }: Situation, pointer: string): Answer {
  if (!detectsDrift(parent.object) || protection.paused) return 'no';
  const ignored = isIgnored(listAt(parent.object, 'spec', 'driftDetection', 'ignore'), live, pointer);
  return ({ yes: 'no', no: 'yes', maybe: 'maybe' } as const)[ignored];
}

const appliesServerSide = ({ live, parent }: Situation): boolean =>
  hasWritten(live, parent.type.manager, 'Apply');

/** `force` means nothing to a server-side upgrade, and by default an upgrade keeps the method of the last one. */
function replacesAtUpgrade(situation: Situation): boolean {
  const upgrade = dig(situation.parent.object, 'spec', 'upgrade');
  const method = stringAt(upgrade, 'serverSideApply') ?? 'auto';
  return (
    dig(upgrade, 'force') === true &&
    (method === 'auto' ? !appliesServerSide(situation) : method === 'disabled')
  );
}

function changes(situation: Situation, source: Source): Judge {
  const { parent, protection, suspension } = situation;
  const by = nameOf(parent.ref);
  const corrected = atNextRun(parent, 'corrects this drift');
  const unlessDefault = appliesServerSide(situation)
    ? ''
    : ' It does not if the old value was a default that the chart lacks.';
  const forecasts = {
    yes: protection.offer({ ...corrected, reason: `${corrected.reason}${unlessDefault}` }),
    no: atUpgrade(parent, 'does not correct this drift, but sets the field again'),
    maybe: unknown(`${by} may ignore this drift, and sets the field at its next upgrade at the latest.`, by),
  };
  // The switch on the object ends drift correction only. Nothing but a suspension holds back an upgrade.
  const suspendable = { ...situation, protection: suspension };
  const usual = judgeBySource(
    suspendable,
    source,
    ({ pointer }) => forecasts[correctsDrift(situation, pointer)],
  );
  if (!replacesAtUpgrade(situation)) return usual;
  const replaced = judgeBySource(suspendable, wholeObject(source), () =>
    atUpgrade(parent, 'has upgrade.force, and replaces the whole object'),
  );
  return (change) => (source.sets(change.path) === true || change.op === 'remove' ? usual : replaced)(change);
}

function deletion(situation: Situation): Forecast {
  const { parent } = situation;
  return recreation(
    situation,
    (detectsDrift(parent.object) ? atNextRun : atUpgrade)(parent, 'creates it again'),
  );
}

export const helmRelease: ReconcilerType = {
  ...toolkitReconciler({ apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' }),
  application: helmReleaseApplication,
  manager: 'helm-controller',
  keepsUpdates: detectsDrift,
  recipe: helmReleaseRecipe,
  deploys: helmReleaseDeploys,
  readDeploys: readHelmReleaseDeploys,
  runName: 'upgrade',
  forecaster: { changes, deletion },
};
