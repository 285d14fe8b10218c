import { skipToken, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { Right } from '#core/api/access.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { PauseRequest, Reconciliation, ResumePreview, SwitchView } from '#core/api/pause.ts';
import { isFailure } from '#core/api/failure.ts';
import { ownerId } from '#core/fields/entries.ts';
import { call } from './call.ts';
import { objectKey, refreshObject } from './object.ts';
import { againIf, isOutage } from './query-client.ts';

const reconcilersKey = (context: string, ref: ObjectRef): unknown[] => [
  ...objectKey(context, ref),
  'reconcilers',
];

export function useReconcilers(context: string, ref: ObjectRef | undefined): UseQueryResult<Reconciliation> {
  return useQuery({
    queryKey: ref ? reconcilersKey(context, ref) : ['no-reconcilers'],
    queryFn: ref
      ? ({ signal }) => call(context, 'GET /object/reconcilers', { query: ref, signal })
      : skipToken,
    refetchInterval: ({ state: { error, data } }) =>
      againIf(isOutage(error) || data?.reconcilers.some(({ state }) => state === 'unreachable')),
    gcTime: 0,
  });
}

export function previewResume(context: string, ref: ObjectRef, id?: string): Promise<ResumePreview> {
  return call(context, 'GET /object/resumption', { query: { ...ref, switch: id } });
}

/** A review. One that could not be made has no `risks`, and so binds the resume to nothing. */
export type Shown = Omit<ResumePreview, 'lifts' | 'unread' | 'risks'> & { risks?: string[] };

/** A preview that fails must neither stand in the way of a resume, nor pass for "nothing to tell". */
export const unforeseen = ({ message }: Error): Shown => ({
  changes: [],
  recreates: [],
  caughtUp: [],
  warnings: [`What this resume reverts is unknown. ${message}`],
});

/** The new review, from a resume that was refused because more is at risk than was shown. */
export const resumptionOf = (error: unknown): ResumePreview | undefined =>
  isFailure(error) ? error.details.resumption : undefined;

/** The other objects of a reconciler are not watched. */
const REVIEW_AGAIN_MS = 60_000;

/** Follows all that the switch covers. */
export function useResumePreview(
  context: string,
  ref: ObjectRef,
  id: string,
  againMs = REVIEW_AGAIN_MS,
): UseQueryResult<ResumePreview> {
  return useQuery({
    queryKey: [...objectKey(context, ref), 'resumption', id],
    queryFn: () => previewResume(context, ref, id),
    refetchInterval: againMs,
    gcTime: 0,
  });
}

export interface Rights {
  context: string;
  needs: Right[];
}

/** A switch is flipped on the object that carries it, which may be in another namespace or context. */
export function rightsToFlip(context: string, views: SwitchView[]): Rights {
  const elsewhere = views.find((view) => view.context)?.context;
  const needs = views
    .filter((view) => view.context === elsewhere)
    .map(({ on }): Right => ({ ...on, verb: 'patch' }));
  return { context: elsewhere ?? context, needs };
}

export interface Flip extends PauseRequest {
  verb: 'pause' | 'resume';
  /** For a resume: the risks that were shown. */
  reviewed?: string[];
}

function sendFlip(context: string, ref: ObjectRef, { verb, ...body }: Flip): Promise<Reconciliation> {
  // A yes to a switch's harm is no yes to side effects that were never shown.
  return call(context, `POST /object/${verb}`, { query: ref, body: { ...body, accept: body.accept ?? [] } });
}

/** Pauses or resumes. It ends once the page shows the new state. */
export function useFlip(context: string, ref: ObjectRef): (flip: Flip) => Promise<Reconciliation> {
  const queryClient = useQueryClient();
  return (flip) => sendFlip(context, ref, flip).finally(() => refreshObject(queryClient, context, ref));
}

type Claims = ResumePreview['caughtUp'];

/** Git is not watched. */
export function useCaughtUp(context: string, ref: ObjectRef): Claims {
  const { data } = useQuery({
    queryKey: [...objectKey(context, ref), 'caught-up'],
    queryFn: ({ signal }) => call(context, 'GET /object/caught-up', { query: ref, signal }),
    refetchInterval: REVIEW_AGAIN_MS,
    gcTime: 0,
  });
  return data?.caughtUp ?? [];
}

const moveOf = ({ from, heir }: Claims[number]): string => `${ownerId(from)} ${heir ? ownerId(heir) : ''}`;

/** Gives up claims on fields that a reconciler now sets too. A field with no owner would outlive its line in Git. */
export function useRelease(
  context: string,
  ref: ObjectRef,
): (claims: Claims, accept: string[]) => Promise<void> {
  const queryClient = useQueryClient();
  return async (claims, accept) => {
    try {
      for (const [id, { from, heir }] of new Map(claims.map((claim) => [moveOf(claim), claim]))) {
        const pointers = claims.filter((claim) => moveOf(claim) === id).map(({ pointer }) => pointer);
        await call(context, 'POST /object/ownership', {
          query: ref,
          body: { action: heir ? 'hand-over' : 'release', from, to: heir, pointers, accept },
        });
      }
    } finally {
      await refreshObject(queryClient, context, ref);
    }
  };
}
