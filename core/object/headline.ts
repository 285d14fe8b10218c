import type { ObjectView } from '#core/api/object.ts';
import type { Cell } from '#core/api/socket.ts';

export interface Headline {
  text: string;
  tone: 'neutral' | 'good' | 'warn' | 'bad';
}

const GOOD = /^(Active|Available|Bound|Completed?|Healthy|Provisioned|Ready|Running|Succeeded)$/;
const BAD = /Err|Fail|BackOff|OOMKilled|NotReady|Evicted|Lost|Degraded/;
const UNDER_WAY = /Pending|Creating|Init|Progressing|Provisioning|SchedulingDisabled|Terminating|Unknown/;

function toneOf(word: string): Headline['tone'] {
  if (GOOD.test(word)) return 'good';
  if (BAD.test(word)) return 'bad';
  return UNDER_WAY.test(word) ? 'warn' : 'neutral';
}

/** An object's state in a word or two, from the columns that the cluster prints for it. */
export function headlineOf(columns: readonly string[], cells: readonly Cell[]): Headline | undefined {
  const cell = (name: string): string =>
    String(cells[columns.findIndex((each) => each.toLowerCase() === name)] ?? '');
  const ready = cell('ready');
  if (/^true$/i.test(ready)) return { text: 'Ready', tone: 'good' };
  if (/^false$/i.test(ready)) return { text: 'Not ready', tone: 'bad' };

  const status = cell('status') || cell('phase');
  // Some kinds print a whole sentence there.
  if (/^\S{1,40}$/.test(status) && !(status === 'Running' && ready))
    return { text: status, tone: toneOf(status) };

  const [, have, want] =
    /^(\d+)\/(\d+)$/.exec(ready.includes('/') ? ready : `${ready}/${cell('desired')}`) ?? [];
  if (have === undefined) return undefined;
  const tone = Number(have) < Number(want) ? 'warn' : want === '0' ? 'neutral' : 'good';
  return { text: `Ready ${have}/${want}`, tone };
}

/** Adds a failed rollout always, and an unfinished one only to a headline that would otherwise be green. */
export function withRollout(headline: Headline, rollout: ObjectView['rollout']): Headline {
  if (!rollout || (rollout === 'unfinished' && headline.tone !== 'good')) return headline;
  return { text: `${headline.text} · rollout ${rollout}`, tone: rollout === 'failed' ? 'bad' : 'warn' };
}
