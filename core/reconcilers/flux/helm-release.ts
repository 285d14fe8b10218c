import type { Forecast } from '#core/api/edit.ts';
import { listAt, stringAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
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
} from '#core/reconcilers/forecaster.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { toolkitReconciler } from './common.ts';
import { isIgnored } from './ignore-rules.ts';

const detectsDrift = ({ object }: Parent): boolean =>
  stringAt(object, 'spec', 'driftDetection', 'mode') === 'enabled';

function correctsDrift({ live, parent, protection }: Situation, pointer: string): Answer {
  if (!detectsDrift(parent) || protection.paused) return 'no';
  const ignored = isIgnored(listAt(parent.object, 'spec', 'driftDetection', 'ignore'), live, pointer);
  return ({ yes: 'no', no: 'yes', maybe: 'maybe' } as const)[ignored];
}

function changes(situation: Situation, source: Source): Judge {
  const { parent, protection, suspension } = situation;
  const by = nameOf(parent.ref);
  const forecasts = {
    yes: protection.offer(atNextRun(parent, 'corrects this drift')),
    no: atUpgrade(parent, 'does not correct this drift, but sets the field again'),
    maybe: unknown(`${by} may ignore this drift, and sets the field at its next upgrade at the latest.`, by),
  };
  // The switch on the object ends drift correction only. Nothing but a suspension holds back an upgrade.
  return judgeBySource(
    { ...situation, protection: suspension },
    source,
    ({ pointer }) => forecasts[correctsDrift(situation, pointer)],
  );
}

function deletion(situation: Situation): Forecast {
  const { parent } = situation;
  return recreation(situation, (detectsDrift(parent) ? atNextRun : atUpgrade)(parent, 'creates it again'));
}

export const helmRelease: ReconcilerType = {
  ...toolkitReconciler({ apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' }),
  manager: 'helm-controller',
  runName: 'upgrade',
  forecaster: { changes, deletion },
};
