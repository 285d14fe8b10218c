import type { ReactNode } from 'react';
import { lastUnlike } from '#core/actions/revisions.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { namesAmong, OutcomeList, OutcomeRow } from '#web/shared/bulk/outcome-row.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { FormDialog, type FormProps } from './form-dialog.tsx';
import { useEach } from './use-each.ts';

const NOWHERE = 'The cluster keeps no earlier revision that differs by more than a restart.';

/** Each revision is named by its number. Sent again after a lost reply, "the one before" would roll forward. */
export function RollbackForm(props: FormProps): ReactNode {
  const { context, refs } = props;
  const data = useEach(refs, async (query, signal) => {
    const { revisions, obstacle } = await call(context, 'GET /object/revisions', { query, signal });
    return { obstacle, to: obstacle ? undefined : lastUnlike(revisions) };
  });
  const objects = (data ?? []).flatMap(({ ref, value }) =>
    value?.to ? { ...ref, change: { rollback: value.to.revision } } : [],
  );
  const nameOf = namesAmong(refs);
  return (
    <FormDialog {...props} title="Roll back" change={objects.length > 0 ? { objects } : undefined}>
      {!data && <LoadingState label="Reading their revisions…" />}
      <OutcomeList>
        {data?.map(({ ref, value: { to, obstacle } = {}, unread }) => {
          const message = to
            ? `To revision ${to.revision}, with ${to.images.map(({ image }) => image).join(', ')}.`
            : (unread ?? obstacle ?? NOWHERE);
          const status = to ? 'previewed' : 'skipped';
          return <OutcomeRow key={describeRef(ref)} name={nameOf(ref)} outcome={{ ref, status, message }} />;
        })}
      </OutcomeList>
    </FormDialog>
  );
}
