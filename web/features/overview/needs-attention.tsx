import { CircleAlert, CircleCheck, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Problem } from '#core/api/health.ts';
import { FIGHT } from '#core/timeline/fight-problems.ts';
import { countOf, lasting } from '#core/words.ts';
import { openUrl } from '#web/api/links.ts';
import { type Problems, useProblems } from '#web/api/problems.ts';
import type { Scope } from '#web/api/survey.ts';
import { NextSteps } from '#web/shared/health/next-steps.tsx';
import { HealthBadge } from '#web/ui/health-badge.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { UnreadNotice } from '#web/ui/unread-notice.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { useNow } from '#web/ui/use-now.ts';
import { LastChange } from './last-change.tsx';
import styles from './overview.module.css';
import { Panel, PanelNote, PanelRow } from './panel.tsx';

const STATES: Record<Problems['state'], string> = {
  loading: 'Still looking…',
  live: 'Live',
  stale: 'Out of date',
  failed: 'Not live',
};

export function NeedsAttention({ context, namespace }: Scope): ReactNode {
  const report = useProblems({ context, namespace });
  const { problems, total, unread, state, error } = report;
  const [shown, more] = useFirst(problems, 'problems', 8);
  return (
    <Panel
      title="Needs attention"
      aside={
        <output className={styles.state} data-state={state}>
          {total > 0 && `${countOf(total, 'problem')} · `}
          {STATES[state]}
        </output>
      }
    >
      {state === 'stale' && (
        <Notice tone="warn" title="This may be out of date.">
          {error?.message} Trying again…
        </Notice>
      )}
      {shown.length > 0 ? (
        <ul className={styles.rows}>
          {shown.map((problem) => (
            <ProblemRow
              key={`${problem.uid} ${problem.reason === FIGHT}`}
              context={context}
              namespace={namespace}
              problem={problem}
            />
          ))}
        </ul>
      ) : (
        <NoProblems report={report} namespace={namespace} />
      )}
      {more ||
        (total > problems.length && (
          <p className={styles.quiet}>These are the worst {countOf(problems.length, 'problem')}.</p>
        ))}
      <UnreadNotice unread={unread} />
    </Panel>
  );
}

function NoProblems({ report, namespace }: { report: Problems; namespace?: string }): ReactNode {
  const { state, error, unread } = report;
  if (state === 'loading') return <PanelNote title="Looking for problems…" />;
  if (state === 'failed') {
    return (
      <PanelNote icon={CircleAlert} title="Could not look for problems.">
        {error?.message}
      </PanelNote>
    );
  }
  if (state === 'stale') return <PanelNote icon={CircleDashed} title="None when it was last read." />;
  if (unread.length > 0) return <PanelNote icon={CircleDashed} title="No problem in what could be read." />;
  return (
    <PanelNote icon={CircleCheck} good title={`Nothing in ${namespace ?? 'the cluster'} needs attention.`}>
      A problem appears here as it starts. Fights are seen only over what is being recorded.
    </PanelNote>
  );
}

function ProblemRow({ context, namespace, problem }: Scope & { problem: Problem }): ReactNode {
  const { object, pods, since, message, steps } = problem;
  const now = useNow(10_000);
  const facts = [
    object.namespace && object.namespace !== namespace
      ? `${object.kind} in ${object.namespace}`
      : object.kind,
    pods && object.kind !== 'Pod' && `${pods.affected.toLocaleString('en')} of ${countOf(pods.total, 'Pod')}`,
    since && `for ${lasting(since, now)}`,
  ];
  return (
    <PanelRow
      head={
        <>
          <HealthBadge health={problem} />
          <Link className={styles.name} to={openUrl(context, object)}>
            {object.name}
          </Link>
          <span className={styles.quiet}>{facts.filter(Boolean).join(' · ')}</span>
        </>
      }
      actions={<NextSteps context={context} steps={steps} />}
    >
      <p className={styles.message} title={message}>
        {message}
      </p>
      {problem.reason !== FIGHT && <LastChange context={context} problem={problem} />}
    </PanelRow>
  );
}
