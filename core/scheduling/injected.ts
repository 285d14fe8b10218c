import type { RuntimeClass, Toleration } from '#core/api/scheduling.ts';

export interface PodToleration extends Toleration {
  /** Who gives it to the Pod, if it is not in the manifest. */
  addedBy?: string;
}

const OUTAGES = ['not-ready', 'unreachable'];
const DAEMON_CONDITIONS = ['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'];
const OUTAGE_SECONDS = 300;

function builtIn(condition: string, effect: string, addedBy: string): PodToleration {
  return { key: `node.kubernetes.io/${condition}`, operator: 'Exists', value: '', effect, addedBy };
}

const twins = (a: Toleration, b: Toleration): boolean =>
  a.key === b.key && a.effect === b.effect && a.operator === b.operator && a.value === b.value;

/** The controller overwrites an entry that differs only in its time limit. */
export function withDaemonTolerations(given: PodToleration[], hostNetwork: boolean): PodToleration[] {
  const by = 'the DaemonSet controller';
  const conditions = [...DAEMON_CONDITIONS, ...(hostNetwork ? ['network-unavailable'] : [])];
  const added = [
    ...OUTAGES.map((condition) => builtIn(condition, 'NoExecute', by)),
    ...conditions.map((condition) => builtIn(condition, 'NoSchedule', by)),
  ];
  return [
    ...given.map((own) => added.find((other) => twins(own, other) && own.seconds !== undefined) ?? own),
    ...added.filter((other) => !given.some((own) => twins(own, other))),
  ];
}

/** Admission looks only at key and effect, so an entry that matches no real taint still keeps its default out. */
export function withDefaultTolerations(given: PodToleration[]): PodToleration[] {
  const missing = OUTAGES.map((condition) => builtIn(condition, 'NoExecute', 'admission')).filter(
    (outage) =>
      !given.some(
        ({ key, effect }) => ['', outage.key].includes(key) && ['', outage.effect].includes(effect),
      ),
  );
  return [...given, ...missing.map((outage) => ({ ...outage, seconds: OUTAGE_SECONDS }))];
}

/** Whether `wide` makes `narrow` redundant, by admission's rule: only Exists covers an entry with no operator. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  const outlasts = (wide.seconds ?? Infinity) >= (narrow.seconds ?? Infinity);
  return (
    ['', narrow.key].includes(wide.key) &&
    ['', narrow.effect].includes(wide.effect) &&
    outlasts &&
    (wide.operator === 'Exists' ||
      (['', 'Equal'].includes(wide.operator) && narrow.operator === 'Equal' && wide.value === narrow.value))
  );
}

const same = (a: Toleration, b: Toleration): boolean => twins(a, b) && a.seconds === b.seconds;

/** In adding those of a RuntimeClass, admission drops every entry that another covers, and its time limit with it. */
export function withClassTolerations(given: PodToleration[], runtimeClass?: RuntimeClass): PodToleration[] {
  const { tolerations = [], nodeSelector = {} } = runtimeClass ?? {};
  if (tolerations.length + Object.keys(nodeSelector).length === 0) return given;
  const all = [...given, ...tolerations.map((each) => ({ ...each, addedBy: 'its RuntimeClass' }))];
  return all.filter(
    (entry, index) => !all.some((other, at) => (same(other, entry) ? at < index : covers(other, entry))),
  );
}
