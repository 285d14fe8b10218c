import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useId, useState } from 'react';
import type {
  CommitChange,
  CommitPreview,
  CommitRequest,
  CommitTarget,
  Delivery,
  DeliveryRequest,
} from '#core/api/commit.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { refreshObject } from '#web/api/object.ts';
import { useWrite, type Write } from '#web/shared/rights/use-write.ts';
import { toast, toastWarnings } from '#web/ui/toast.tsx';
import type { Fix } from './open-commit.tsx';

/** What the user decides about a push, beyond what it holds. */
export type Terms = Pick<DeliveryRequest, 'branch' | 'message' | 'untilLanded' | 'removeRest'>;

/** The choice of changes, the proven edit for that choice, and its push. */
export interface Committing {
  request: CommitRequest;
  /** The last that arrived. It stays through a failure, so that the choice which caused that can be taken back. */
  preview?: CommitPreview;
  /** Whether `preview` is for the choice as it is now. */
  current: boolean;
  error: Error | null;
  retry: () => void;
  isChosen: (change: CommitChange) => boolean;
  choose: (change: CommitChange, chosen: boolean) => void;
  include: (ref: ObjectRef, included: boolean) => void;
  share: (shared: boolean) => void;
  /** Whether the user accepts what else this very edit changes. */
  wider: boolean;
  allowWider: (allowed: boolean) => void;
  push: Write<Terms, Delivery>;
}

export const isAbout =
  (ref: ObjectRef) =>
  (item: { ref: ObjectRef }): boolean =>
    describeRef(item.ref) === describeRef(ref);

const withChanges = ({ ref, proposal }: CommitTarget, changes: CommitChange[]): CommitTarget => ({
  ref,
  proposal,
  changes: changes.filter(isAbout(ref)).map(({ id }) => id),
});

function announce(delivery: Delivery, away: boolean): void {
  if (!away) return;
  toast(`Pushed ${delivery.branch}.${delivery.url ? ` Open its pull request at ${delivery.url}` : ''}`);
  toastWarnings(delivery);
}

export function useCommit({ context, objects: start }: Fix): Committing {
  const queryClient = useQueryClient();
  const [request, setRequest] = useState<CommitRequest>({ objects: start });
  const { objects } = request;
  const queryKey = ['commit', useId(), request];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) => call(context, 'POST /commit/preview', { body: request, signal }),
    // The diff must not change under the reader's eyes. A push proves it again.
    staleTime: Infinity,
    gcTime: 0,
  });
  const [preview, setPreview] = useState(data);
  if (data && data !== preview) setPreview(data);
  // `fields` only set the first ticks. One that the source already has must not hold up the push.
  if (data?.unplaced.some(({ id }) => !id) && objects.some(({ fields }) => fields)) {
    const ticked = data.changes.filter(({ chosen }) => chosen);
    setRequest({ objects: objects.map((target) => withChanges(target, ticked)) });
  }

  const [allowed, setAllowed] = useState<string>();
  const wider = allowed !== undefined && allowed === preview?.fingerprint;

  const push = useWrite({
    action: 'push the fix',
    async send(terms: Terms) {
      try {
        const body = { ...request, ...terms, wider, approved: preview?.fingerprint, push: true };
        return await call(context, 'POST /commit', { body });
      } catch (failure) {
        if (isFailure(failure) && failure.details.commit)
          queryClient.setQueryData(queryKey, failure.details.commit);
        throw failure;
      } finally {
        // A pause may have gained the branch.
        for (const { ref } of objects) void refreshObject(queryClient, context, ref);
      }
    },
    announce,
    showsFailure: () => true,
  });

  function revise(change: Partial<CommitRequest>): void {
    if (push.isPending) return;
    push.reset();
    setRequest({ ...request, ...change });
  }

  const isChosen = ({ ref, id, chosen }: CommitChange): boolean =>
    objects.find(isAbout(ref))?.changes?.includes(id) ?? chosen;

  function choose(change: CommitChange, chosen: boolean): void {
    const ticked = (preview?.changes ?? []).filter((each) =>
      each.id === change.id ? chosen : isChosen(each),
    );
    revise({
      objects: objects.map((target) => (isAbout(change.ref)(target) ? withChanges(target, ticked) : target)),
    });
  }

  return {
    request,
    preview,
    current: data !== undefined && !isFetching,
    error: isFetching ? null : error,
    retry: () => void refetch(),
    isChosen,
    choose,
    include: (ref, included) =>
      revise({ objects: included ? [...objects, { ref }] : objects.filter((each) => !isAbout(ref)(each)) }),
    share: (shared) => revise({ shared }),
    wider,
    allowWider: (isAllowed) => setAllowed(isAllowed ? preview?.fingerprint : undefined),
    push,
  };
}
