import type { Forecast } from '#core/api/edit.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import type { Parent } from '../chain.ts';
import { isIgnored } from './flux-ignore.ts';
import { atNextRun, blocks, type Forecaster, isOf, type Planned, reverted, unknown } from './forecaster.ts';
import { guardOf } from './guards.ts';
import { judgeBySource, recreation } from './source.ts';

const atUpgrade = (parent: Parent, outcome: string): Forecast =>
  reverted(parent, 'next-deploy', `${outcome} at its next upgrade`);

/** Helm 4 applies without force. A deleted field has no owner to conflict with. */
function byHelm(parent: Parent, { op, takenFrom }: Planned): Forecast {
  const by = nameOf(parent.ref);
  return op !== 'remove' && takenFrom.some((owner) => isOf(parent, owner))
    ? blocks(
        by,
        `The next upgrade of ${by} fails with a conflict, unless it is forced or the chart has this value.`,
      )
    : atUpgrade(parent, 'sets this field again');
}

export const helmForecaster: Forecaster = {
  changes: (live, parent, { shape, table }) =>
    judgeBySource(live, parent, { shape, table }, (change) => byHelm(parent, change)),
  deletion: (live, parent) => recreation(live, parent, atUpgrade(parent, 'creates it again')),
};

const detectsDrift = ({ object }: Parent): boolean =>
  stringAt(object, 'spec', 'driftDetection', 'mode') === 'enabled';

function correctsDrift(live: JsonObject, parent: Parent): (pointer: string) => ReturnType<typeof isIgnored> {
  const active = detectsDrift(parent) && !guardOf(live, parent).paused;
  const rules = listAt(parent.object, 'spec', 'driftDetection', 'ignore');
  return (pointer) =>
    active ? ({ yes: 'no', no: 'yes', maybe: 'maybe' } as const)[isIgnored(rules, live, pointer)] : 'no';
}

/** The switch on the object ends drift correction only. Nothing but a suspension holds back an upgrade. */
export const helmReleaseForecaster: Forecaster = {
  changes(live, parent, { shape, table }) {
    const by = nameOf(parent.ref);
    const corrects = correctsDrift(live, parent);
    const suspension = guardOf(live, parent, { table, only: 'stop' });
    const undoes = ({ pointer }: Planned): Forecast =>
      ({
        yes: guardOf(live, parent).offer(atNextRun(parent, 'corrects this drift')),
        no: atUpgrade(parent, 'does not correct this drift, but sets the field again'),
        maybe: unknown(
          `${by} may ignore this drift, and sets the field at its next upgrade at the latest.`,
          by,
        ),
      })[corrects(pointer)];
    return judgeBySource(live, parent, { shape, table }, undoes, suspension);
  },
  deletion: (live, parent) =>
    recreation(live, parent, (detectsDrift(parent) ? atNextRun : atUpgrade)(parent, 'creates it again')),
};
