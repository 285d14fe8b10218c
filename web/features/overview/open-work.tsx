import { CircleCheck, CircleDashed, Pause, Radar } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { ManualField, PausedFinding } from '#core/api/survey.ts';
import { valueLines } from '#core/draft/change-text.ts';
import { describePath, shortPath } from '#core/fields/path.ts';
import type { Json } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { describeRef } from '#core/object/identity.ts';
import {
  commitOf,
  isCommittable,
  isOverdue,
  type OpenWork,
  openWork,
  whyOutlastsMerge,
} from '#core/survey/open.ts';
import { countOf } from '#core/words.ts';
import { fieldUrl, objectUrl, pageUrl } from '#web/api/links.ts';
import { isCurrent, type Scan, type Scope } from '#web/api/survey.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { ProposalLink } from '#web/shared/pausing/proposal-link.tsx';
import { FollowPauses } from '#web/shared/survey/follow-pauses.tsx';
import { ObjectLink } from '#web/shared/survey/object-link.tsx';
import { ScanClusterButton, ScanControls } from '#web/shared/survey/scan-controls.tsx';
import { ScanNotices } from '#web/shared/survey/scan-notices.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Time } from '#web/ui/time.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { useNow } from '#web/ui/use-now.ts';
import styles from './overview.module.css';
import { Panel, PanelNote, PanelRow } from './panel.tsx';

export type Resume = ComponentType<{ context: string; objectRef: ObjectRef; switchId: string }>;

const MOST_FIELDS = 3;

export function OpenWorkPanel({
  scan,
  Resume,
  context,
  namespace,
}: Scope & { scan?: Scan; Resume: Resume }): ReactNode {
  return (
    <Panel title="Open hotfixes and pauses" aside={scan && <ScanControls scan={scan} size="small" />}>
      {scan && <Findings scan={scan} Resume={Resume} />}
      {!scan && !namespace && (
        <PanelNote icon={Radar} title="Not scanned yet." action={<ScanClusterButton context={context} />}>
          A scan lists the metadata of each kind, and writes nothing. For a lighter one, choose a namespace.
        </PanelNote>
      )}
    </Panel>
  );
}

function Findings({ scan, Resume }: { scan: Scan; Resume: Resume }): ReactNode {
  const now = useNow(10_000);
  const [shown, more] = useFirst(openWork(scan.survey, now), 'hotfixes and pauses', 6);
  const whole = isCurrent(scan) && scan.survey.unread.length === 0;
  return (
    <>
      <FollowPauses scan={scan} />
      <ScanNotices scan={scan} />
      {shown.length > 0 ? (
        <ul className={styles.rows}>
          {shown.map((work) => (
            <Work key={work.id} scan={scan} work={work} now={now} Resume={Resume} />
          ))}
        </ul>
      ) : scan.state === 'running' && !isCurrent(scan) ? (
        <PanelNote title="Looking for hotfixes and pauses…" />
      ) : (
        <PanelNote
          icon={whole ? CircleCheck : CircleDashed}
          good={whole}
          title={whole ? 'Nothing is paused, and no hotfix is open.' : 'None in what was read.'}
        >
          {!scan.secrets && 'Secrets were left out.'}
        </PanelNote>
      )}
      {more}
    </>
  );
}

interface WorkProps {
  scan: Scan;
  work: OpenWork;
  now: number;
  Resume: Resume;
}

function Work({ scan, work: { ref, fix, fate, pauses }, now, Resume }: WorkProps): ReactNode {
  const { context, namespace } = scan;
  const elsewhere = fix ? undefined : pauses[0]?.context;
  const fields = fix?.fields ?? [];
  const writer = fields.find(({ deleted }) => !deleted)?.owner;
  // The record names a branch until the pause ends, which may be long after the merge.
  const isMerged = fields.some(({ stage }) => stage === 'in-git') && !fields.some(({ proposal }) => proposal);
  const proposals = isMerged ? [] : pauses.flatMap((pause) => pause.proposals ?? []);
  const snag = pauses.map((pause) => whyOutlastsMerge(pause, scan.survey.manual)).find(Boolean);
  return (
    <PanelRow
      head={
        <>
          {fate ? (
            <Badge tone={VERDICTS[fate].tone}>{VERDICTS[fate].title}</Badge>
          ) : pauses[0]?.state === 'undone' ? (
            <Badge tone="bad">Pause undone</Badge>
          ) : (
            <Badge tone="warn">Paused</Badge>
          )}
          {pauses.some((pause) => isOverdue(pause, now)) && <Badge tone="bad">Overdue</Badge>}
          <ObjectLink scope={elsewhere ? { context: elsewhere } : scan} to={ref} />
          {elsewhere && <span className={styles.quiet}>of {elsewhere}</span>}
        </>
      }
      actions={
        <>
          {pauses.length === 0 && fields.some(({ forecast }) => forecast.preventedBy) && (
            <Button asChild size="small">
              <Link to={`${objectUrl(context, ref)}?pause`}>
                <Pause />
                Pause…
              </Link>
            </Button>
          )}
          {fix &&
            (isCommittable(fix) ? (
              <CommitButton size="small" fix={{ context, ...commitOf(scan.survey, fix) }} />
            ) : (
              <Button asChild size="small">
                <Link to={pageUrl(context, 'manual-changes', namespace)}>Details</Link>
              </Button>
            ))}
          {pauses.map((pause) => (
            <Resume
              key={keyOf(pause)}
              context={pause.context ?? context}
              objectRef={pause.ref}
              switchId={pause.switch}
            />
          ))}
        </>
      }
    >
      {fields.slice(0, MOST_FIELDS).map((field, index) => (
        <FieldChange key={index} field={field} url={fieldUrl(context, ref, field.path)} />
      ))}
      {fields.length > MOST_FIELDS && (
        <p className={styles.quiet}>
          <Link to={pageUrl(context, 'manual-changes', namespace)}>
            and {countOf(fields.length - MOST_FIELDS, 'more field')}
          </Link>
        </p>
      )}
      {!fix && pauses[0]?.state !== 'undone' && <p>{pauses[0]?.effect}</p>}
      {pauses.map((pause) => (
        <PauseTerms key={keyOf(pause)} pause={pause} subject={ref} overdue={isOverdue(pause, now)} />
      ))}
      {pauses.length === 0 && writer && (
        <p className={styles.quiet}>
          Changed with {describeOwner(writer).name}
          {writer.time && ' · '}
          {writer.time && <Time value={writer.time} />}
        </p>
      )}
      {proposals.map((each) => (
        <p key={`${each.branch} ${each.url}`} className={styles.quiet}>
          A fix is proposed in <ProposalLink {...each} />
        </p>
      ))}
      {snag && <p>{snag}</p>}
    </PanelRow>
  );
}

const keyOf = (pause: PausedFinding): string => `${pause.context} ${describeRef(pause.ref)} ${pause.switch}`;

function brief(value: Json): string {
  const lines = valueLines(value);
  return lines.length > 1 ? `(${countOf(lines.length, 'line')})` : (lines[0] ?? '""');
}

function FieldChange({
  field: { path, before, value, deleted, stage },
  url,
}: {
  field: ManualField;
  url: string;
}): ReactNode {
  const after = value === undefined ? (deleted ? '(deleted)' : '(too long to show)') : brief(value);
  return (
    <code className={styles.change}>
      <Link to={url} title={describePath(path)}>
        {shortPath(path)}
      </Link>{' '}
      {before !== undefined && brief(before) !== after && `${brief(before)} → `}
      <b>{after}</b>
      {stage === 'in-git' && ' (in Git)'}
    </code>
  );
}

interface TermsProps {
  pause: PausedFinding;
  subject: ObjectRef;
  overdue: boolean;
}

function PauseTerms({ pause, subject, overdue }: TermsProps): ReactNode {
  const { ref, state, by, owner, since, reason, until, untilLanded } = pause;
  const who = by ?? (owner && describeOwner(owner).name);
  return (
    <p className={styles.quiet}>
      {describeRef(ref) === describeRef(subject) ? 'Paused' : `${ref.kind} ${ref.name} was paused`}
      {who && ` ${by ? 'by' : 'with'} ${who}`}
      {since && ' · '}
      {since && <Time value={since} />}
      {reason && ` · “${reason}”`}
      {state === 'undone' && ' · no longer in force'}
      {until && (overdue ? ' · was to end ' : ' · ends ')}
      {until && <Time value={until} deadline />}
      {untilLanded && ` · ${until ? 'or' : 'ends'} once its fix is merged`}
    </p>
  );
}
