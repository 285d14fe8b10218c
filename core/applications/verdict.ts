import type { Application, Member, MemberState } from '#core/api/applications.ts';
import { describeRef } from '#core/object/identity.ts';

// An application's own account and its members' health, as one answer.

const WORST_FIRST: MemberState[] = [
  'failing',
  'missing',
  'warning',
  'progressing',
  'unread',
  'suspended',
  'healthy',
];

type Counts = NonNullable<Application['counts']>;

export function countsOf(members: Member[]): Counts {
  const counts = { failing: 0, missing: 0, warning: 0, progressing: 0, unread: 0, suspended: 0, healthy: 0 };
  for (const { state } of members) counts[state]++;
  return counts;
}

/** It is `healthy` only if it says so itself, and every member was read and is healthy. */
export function worstOf({ state, counts }: Application): MemberState {
  const isPresent = (each: MemberState): boolean => (counts ? counts[each] > 0 : each === 'unread');
  return WORST_FIRST.find((each) => each === state || isPresent(each)) ?? state;
}

/** "6 of 8 ready", after its own trouble if it has any. */
export function describeHealth({ state, counts, label = 'Not ready' }: Application): string {
  const own = { failing: 'Failed', warning: label, progressing: 'Not ready', healthy: undefined }[state];
  if (!counts) return own ?? 'Members not read';
  const total = WORST_FIRST.reduce((sum, each) => sum + counts[each], 0);
  if (total === 0) return own ?? 'No members';
  const parts = [
    `${counts.healthy} of ${total} ready`,
    counts.suspended > 0 && `${counts.suspended} suspended`,
    counts.unread > 0 && `${counts.unread} not read`,
  ];
  return [own, parts.filter(Boolean).join(', ')].filter(Boolean).join(' · ');
}

export const worstMembersFirst = (members: Member[]): Member[] =>
  members.toSorted(
    (a, b) =>
      WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state) ||
      describeRef(a.ref).localeCompare(describeRef(b.ref)),
  );

/** Among equals, a paused one comes first. */
export const worstFirst = (applications: Application[]): Application[] =>
  applications.toSorted(
    (a, b) =>
      WORST_FIRST.indexOf(worstOf(a)) - WORST_FIRST.indexOf(worstOf(b)) ||
      Number(b.paused) - Number(a.paused) ||
      a.ref.name.localeCompare(b.ref.name) ||
      describeRef(a.ref).localeCompare(describeRef(b.ref)),
  );
