import { useQuery } from '@tanstack/react-query';
import { ClipboardCopy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RepairRequest } from '#core/api/ownership.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import { ownerId } from '#core/fields/entries.ts';
import { describePath, pathId } from '#core/fields/path.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { describeRef } from '#core/object/identity.ts';
import { commitOf, isCommittable } from '#core/survey/open.ts';
import { call } from '#web/api/call.ts';
import { type Scan, type Scope, startScan } from '#web/api/survey.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { inWorker } from '#web/shared/editing/in-worker.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { fateOf } from '#core/forecast/fate.ts';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { RepairDialog } from '#web/shared/repair/repair-dialog.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Time } from '#web/ui/time.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import { DoneFixes, FixStage } from './fix-stage.tsx';
import { NoFindings } from './no-findings.tsx';
import { ObjectLink } from '#web/shared/survey/object-link.tsx';
import { SurveyFrame } from './survey-frame.tsx';
import styles from './survey.module.css';
import { useFirst } from '#web/ui/use-first.tsx';

export function ManualChangesPage(scope: Scope): ReactNode {
  return (
    <SurveyFrame
      {...scope}
      title="Manual changes"
      about="Fields that people hold on objects that Git, Helm or a bundle manages. An age is that of the manager’s last write to any field."
    >
      {(scan) => (
        <>
          <DoneFixes scan={scan} />
          <Findings scan={scan} />
        </>
      )}
    </SurveyFrame>
  );
}

function Findings({ scan }: { scan: Scan }): ReactNode {
  const [shown, more] = useFirst(scan.survey.manual, 'objects', 25);
  if (shown.length === 0) return <NoFindings scan={scan} what="manual changes" />;
  return (
    <>
      {shown.map((finding) => (
        <Finding key={finding.uid} scan={scan} finding={finding} />
      ))}
      {more}
    </>
  );
}

interface Props {
  scan: Scan;
  finding: ManualFinding;
}

const isForGit = ({ shared, deleted, forecast }: ManualField): boolean =>
  !shared && !deleted && !forecast.inSource;

/** The values are read again, whole and as they are now. What Git already has is left out. */
async function patchFor(context: string, finding: ManualFinding): Promise<string> {
  const view = await call(context, 'GET /object', { query: finding.ref });
  const fields = finding.fields.filter(isForGit);
  return inWorker((jobs) => jobs.patchForGit(view, finding, fields));
}

function reviewRemoval(scan: Scan, finding: ManualFinding, field: ManualField): void {
  openReview({
    context: scan.context,
    objectRef: finding.ref,
    title: field.fromSource?.putBack ? 'Go back to the source’s value' : 'Remove a field',
    refresh: { label: 'Scan again', run: () => startScan(scan, scan.secrets) },
    async rewrite(view) {
      const { request, warnings } = await inWorker((jobs) => jobs.removalOf(view, finding, [field]));
      return { text: request.draft, warnings };
    },
  });
}

function Finding({ scan, finding }: Props): ReactNode {
  const { ref, managedBy } = finding;
  const [fields, more] = useFirst(finding.fields, 'fields', 12);
  const { data: unremovable } = useQuery({
    queryKey: ['unremovable', scan.context, finding.uid, scan.survey.startedAt],
    queryFn: ({ signal }) => call(scan.context, 'GET /object/unremovable', { query: ref, signal }),
    staleTime: Infinity,
  });
  const whyKept = ({ path }: ManualField): string | undefined =>
    unremovable?.fields.find((field) => pathId(field.path) === pathId(path))?.reason;
  const copy = (): Promise<void> =>
    patchFor(scan.context, finding)
      .then((patch) => navigator.clipboard.writeText(patch))
      .then(
        () => toast('Copied the patch, for a kustomization.yaml.'),
        ({ message }: Error) => toast(`Not copied. ${message}`, 'bad'),
      );
  return (
    <section className={styles.card} aria-label={describeRef(ref)}>
      <header>
        <h2>
          <ObjectLink scope={scan} to={ref} />
        </h2>
        <p className={styles.quiet}>
          Managed by {managedBy.kind} {managedBy.name}
        </p>
        {finding.fields.some(({ fromSource }) => fromSource) ? (
          <CommitButton
            size="small"
            disabled={!isCommittable(finding)}
            fix={{ context: scan.context, ...commitOf(scan.survey, finding) }}
          />
        ) : (
          <Button size="small" disabled={!finding.fields.some(isForGit)} onClick={() => void copy()}>
            <ClipboardCopy />
            Copy as a patch
          </Button>
        )}
      </header>
      <table className={`${styles.table} ${styles.fields}`}>
        <tbody>
          {fields.map((field) => (
            <FieldRow
              key={describePath(field.path) + ownerId(field.owner)}
              scan={scan}
              finding={finding}
              field={field}
              whyKept={whyKept(field)}
            />
          ))}
        </tbody>
      </table>
      {more && <footer>{more}</footer>}
    </section>
  );
}

interface RowProps extends Props {
  field: ManualField;
  /** Why a removal would fail. */
  whyKept?: string;
}

function FieldRow({ scan, finding, field, whyKept }: RowProps): ReactNode {
  const { context } = scan;
  const { ref, uid, heir } = finding;
  const { path, pointer, value, before, owner, during, forecast, shared, deleted, fromSource } = field;
  const isCaughtUp = shared || forecast.inSource !== undefined;
  const putsBack = fromSource?.putBack !== undefined;
  const [asked, ask] = useState<RepairRequest>();
  const name = describePath(path);
  const claim = { from: owner, pointers: [pointer], uid };
  const { title, tone } = shared
    ? ({ title: 'The source has caught up', tone: 'good' } as const)
    : VERDICTS[fateOf(forecast)];
  const offer = (verb: string, hint: string, onClick: () => void): ReactNode => (
    <PermittedButton
      context={context}
      needs={[{ ...ref, verb: 'patch' }]}
      size="small"
      aria-label={`${verb} ${name}`}
      hint={hint}
      onClick={onClick}
    >
      {verb}…
    </PermittedButton>
  );
  return (
    <tr>
      <td className={styles.who}>
        <code>{name}</code>
        {value === undefined && before === undefined ? (
          <p className={styles.detail}>The value is too long to show here.</p>
        ) : (
          <ValueDiff before={before} after={value} />
        )}
        <p className={styles.detail}>
          {deleted ? (
            'Deleted. Kubernetes does not record by whom.'
          ) : (
            <span title={owner.manager}>{describeOwner(owner).name}</span>
          )}
          {owner.time && ' · '}
          {owner.time && <Time value={owner.time} />}
          {during && ` · during a pause by ${during.by}${during.reason ? `: ${during.reason}` : ''}`}
        </p>
        <FixStage {...field} />
      </td>
      <td className={styles.who}>
        <Badge tone={tone}>{title}</Badge>
        <p className={styles.detail}>{forecast.reason}</p>
        {!isCaughtUp && !putsBack && whyKept && (
          <p className={styles.detail}>It cannot be removed. {whyKept}</p>
        )}
      </td>
      <td className={styles.end}>
        {isCaughtUp &&
          offer('Release', 'Gives up the claim. The value stays.', () =>
            ask(
              shared || !heir ? { ...claim, action: 'release' } : { ...claim, action: 'hand-over', to: heir },
            ),
          )}
        {!isCaughtUp &&
          !deleted &&
          heir &&
          offer('Hand over', `Gives the field to ${describeOwner(heir).name}.`, () =>
            ask({ ...claim, action: 'hand-over', to: heir }),
          )}
        {!isCaughtUp &&
          (putsBack || !(whyKept || deleted)) &&
          offer(
            putsBack ? 'Put back' : 'Remove',
            putsBack ? 'Goes back to the value that the source sets.' : 'Takes the field out of the object.',
            () => reviewRemoval(scan, finding, field),
          )}
        {asked && (
          <RepairDialog context={context} objectRef={ref} request={asked} onClose={() => ask(undefined)} />
        )}
      </td>
    </tr>
  );
}
