import { type Forecaster, reverted } from './forecaster.ts';
import { judgeBySource, recreation } from './source.ts';

const WHEN = 'when its manifest file changes or a server restarts';

export const addonForecaster: Forecaster = {
  changes: (live, parent, evidence) =>
    judgeBySource(live, parent, evidence, () =>
      reverted(parent, 'next-deploy', `sets this field again ${WHEN}`),
    ),
  deletion: (live, parent) =>
    recreation(live, parent, reverted(parent, 'next-deploy', `creates it again ${WHEN}`)),
};
