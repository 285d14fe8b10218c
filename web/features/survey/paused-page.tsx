import type { ComponentType, ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { PausedFinding } from '#core/api/survey.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { describeRef } from '#core/object/identity.ts';
import { isOverdue } from '#core/survey/open.ts';
import type { Scan, Scope } from '#web/api/survey.ts';
import { ProposalLink } from '#web/shared/pausing/proposal-link.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Time } from '#web/ui/time.tsx';
import { useNow } from '#web/ui/use-now.ts';
import { FollowPauses } from '#web/shared/survey/follow-pauses.tsx';
import { NoFindings } from './no-findings.tsx';
import { ObjectLink } from '#web/shared/survey/object-link.tsx';
import { SurveyFrame } from './survey-frame.tsx';
import styles from './survey.module.css';
import { useFirst } from '#web/ui/use-first.tsx';

type Resume = ComponentType<{ context: string; objectRef: ObjectRef; switchId: string }>;

export function PausedPage({ Resume, ...scope }: Scope & { Resume: Resume }): ReactNode {
  return (
    <SurveyFrame {...scope} title="Paused" about="Everything that is paused, by anyone and with any tool.">
      {(scan) => (
        <>
          <FollowPauses scan={scan} />
          <Pauses scan={scan} Resume={Resume} />
        </>
      )}
    </SurveyFrame>
  );
}

function Pauses({ scan, Resume }: { scan: Scan; Resume: Resume }): ReactNode {
  const now = useNow(10_000);
  const ordered = scan.survey.paused.toSorted(
    (a, b) => Number(isOverdue(b, now)) - Number(isOverdue(a, now)),
  );
  const [shown, more] = useFirst(ordered, 'pauses');
  if (shown.length === 0) return <NoFindings scan={scan} what="pauses" />;
  return (
    <>
      <div className={styles.card}>
        <table className={styles.table} aria-label="Pauses">
          <thead>
            <tr>
              {['Object', 'Who', 'Why', 'Since', 'Until'].map((name) => (
                <th key={name}>{name}</th>
              ))}
              <td aria-label="Actions" />
            </tr>
          </thead>
          <tbody>
            {shown.map((pause) => (
              <tr key={`${pause.context} ${describeRef(pause.ref)} ${pause.switch}`}>
                <PauseCells scope={scan} pause={pause} overdue={isOverdue(pause, now)} />
                <td className={styles.end}>
                  <Resume
                    context={pause.context ?? scan.context}
                    objectRef={pause.ref}
                    switchId={pause.switch}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}

interface CellsProps {
  scope: Scope;
  pause: PausedFinding;
  overdue: boolean;
}

function describeEffect({ state, resuming, rollback, effect }: PausedFinding): string {
  if (resuming) return 'The switch is back as it was. Resume again to finish.';
  if (state === 'undone') {
    return `${rollback ? 'A rollback removed' : 'Someone undid'} this pause. Pause again, or resume to clear what is left of it.`;
  }
  return rollback ? `A rollback brought back this old pause. ${effect}` : effect;
}

function PauseCells({ scope, pause, overdue }: CellsProps): ReactNode {
  const { ref, context, state, resuming, protects, by, owner, reason, since, until, untilLanded } = pause;
  const who = by ?? (owner && describeOwner(owner).name);
  // A manager's time is that of its last write to any field.
  const began = since ?? owner?.time;
  const unsaid = (text: string): ReactNode => <span className={styles.quiet}>{text}</span>;
  return (
    <>
      <td className={styles.wide}>
        <ObjectLink scope={context ? { context } : scope} to={ref} />{' '}
        {resuming && <Badge>Resume unfinished</Badge>}
        {state === 'undone' && !resuming && <Badge tone="bad">Undone</Badge>}
        {state === 'requested' && <Badge>Not confirmed yet</Badge>}
        <p className={styles.detail}>{describeEffect(pause)}</p>
        {(context || (scope.namespace && ref.namespace !== scope.namespace)) && (
          <p className={styles.detail}>
            It is in {context ?? ref.namespace ?? 'no namespace'}, and reconciles objects in{' '}
            {scope.namespace ?? scope.context}, or their reconciler.
          </p>
        )}
        {pause.proposals?.map((each) => (
          <p key={`${each.branch} ${each.url}`} className={styles.detail}>
            A fix is proposed in <ProposalLink {...each} />
          </p>
        ))}
        {protects.map((each) => (
          <p key={describeRef(each)} className={styles.detail}>
            For <ObjectLink scope={scope} to={each} />
          </p>
        ))}
      </td>
      <td className={styles.who} data-label="Who">
        {who ?? unsaid('unknown')}
      </td>
      <td className={styles.wide}>{reason ? `“${reason}”` : unsaid('no reason given')}</td>
      <td data-label="Since">
        {began ? <Time value={began} /> : unsaid('unknown')}
        {began && !since && unsaid(' or earlier')}
      </td>
      <td data-label="Until">
        {until && overdue ? (
          <Badge tone="bad">
            Overdue: <Time value={until} />
          </Badge>
        ) : until ? (
          <Time value={until} deadline />
        ) : (
          !untilLanded && unsaid(state === 'undone' ? 'ended' : 'no end set')
        )}
        {untilLanded && <p>{until && 'or '}once its fix is merged</p>}
      </td>
    </>
  );
}
