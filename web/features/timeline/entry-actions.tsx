import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { compareUrl } from '#web/api/links.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { reviewRevert } from '#web/shared/editing/review-revert.ts';
import { Button } from '#web/ui/button.tsx';

interface Props {
  context: string;
  entry: TimelineEntry;
}

function ReviewButton(props: Props & { onClick: () => void; children: ReactNode }): ReactNode {
  const { entry, ...rest } = props;
  return <PermittedButton size="small" needs={[{ ...entry.object, verb: 'patch' }]} {...rest} />;
}

const hasValues = ({ event, changes }: TimelineEntry): boolean =>
  event === 'changed' && changes.some(({ withheld }) => !withheld);

export function RevertButton(props: Props): ReactNode {
  return (
    hasValues(props.entry) && (
      <ReviewButton {...props} onClick={() => reviewRevert(props.context, props.entry)}>
        Revert…
      </ReviewButton>
    )
  );
}

function TemplateButton(props: Props): ReactNode {
  const { context, entry } = props;
  const { rollback, revision } = entry;
  if (rollback === undefined) return null;
  const title = `Roll back to revision ${revision}`;
  return (
    <ReviewButton
      {...props}
      onClick={() => openReview({ context, objectRef: entry.object, title, change: { rollback } })}
    >
      Roll back to {revision}…
    </ReviewButton>
  );
}

function ReleaseButton(props: Props): ReactNode {
  const { context, entry } = props;
  const { release } = entry;
  if (!release?.since.some(({ withheld }) => !withheld)) return null;
  const title = `Roll back to Helm revision ${release.revision}`;
  const caution = `Only this object is set back. The release stays at its revision: "helm rollback" sets all of it back.`;
  return (
    <ReviewButton
      {...props}
      onClick={() =>
        reviewRevert(context, { ...entry, changes: release.since }, { title, cautions: [caution] })
      }
    >
      {title}…
    </ReviewButton>
  );
}

export function RollBackButton(props: Props): ReactNode {
  return (
    <>
      <TemplateButton {...props} />
      <ReleaseButton {...props} />
    </>
  );
}

export function CompareLink({ context, entry }: Props): ReactNode {
  return (
    hasValues(entry) && (
      <Button asChild size="small" variant="ghost" title="Compare now with just before this change">
        <Link to={compareUrl(context, entry.object, { with: 'past', entry: entry.id })}>Compare</Link>
      </Button>
    )
  );
}
