import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { labelOf } from '#core/object/identity.ts';
import { atNextRun, judgeBySource, recreation, wholeObject } from '#core/reconcilers/forecaster.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';

/** Its value is a number that only the App's status ties to a name. */
const APP_LABEL = 'kapp.k14s.io/app';

const isMember = (app: JsonObject, object: JsonObject): boolean =>
  stringAt(app, 'status', 'deploy', 'kapp', 'associatedResources', 'label') ===
  `${APP_LABEL}=${labelOf(object, APP_LABEL)}`;

const app: ReconcilerType = {
  role: 'deployer',
  kinds: [{ apiVersion: 'kappctrl.k14s.io/v1alpha1', kind: 'App' }],
  suspects: (object) => labelOf(object, APP_LABEL) !== undefined,
  search: async (kind, object, lookup) =>
    (await lookup.list(kind, {})).filter((each) => isMember(each, object)),
  isMember,
  appliesRemotely: (found) => dig(found, 'spec', 'cluster') !== undefined,
  manager: 'kapp',
  interval: '/spec/syncPeriod',
  forecaster: {
    changes: (situation, source) =>
      judgeBySource(situation, wholeObject(source), () =>
        atNextRun(situation.parent, 'replaces the whole object, except for what its rebase rules keep,'),
      ),
    deletion: (situation) => recreation(situation, atNextRun(situation.parent, 'creates it again')),
  },
};

/** Carvel's kapp-controller. A PackageInstall is found as the owner of its App. */
export const kapp: Tool = {
  marks: [
    'kapp.k14s.io/app',
    'kapp.k14s.io/association',
    'kapp.k14s.io/identity',
    'kapp.k14s.io/original',
    'kapp.k14s.io/original-diff-md5',
  ],
  reconcilers: [app],
  switches: [
    {
      id: 'kapp-controller',
      kind: 'stop',
      kinds: { 'kappctrl.k14s.io': ['App'], 'packaging.carvel.dev': ['PackageInstall', 'PackageRepository'] },
      field: '/spec/paused',
      value: true,
      flowsDown: true,
      confirmedBy: { kind: 'App', field: '/status/friendlyDescription', value: 'Canceled/paused' },
      effect: 'kapp-controller stops reconciling it.',
    },
  ],
};
