import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectSource, SourceFile, SourceStatus } from '#core/api/source.ts';
import { call } from './call.ts';

/** The revision moves with the reconciler's status, which the object's own watch does not see. */
const STATUS_EVERY_MS = 10_000;

/** Apart from the object's other queries: a write waits for those, and nothing may wait for a source. */
const sourceKey = (context: string, { apiVersion, kind, namespace, name }: ObjectRef): unknown[] => [
  'source',
  context,
  { apiVersion, kind, namespace, name },
];

export function useSourceStatus(context: string, ref: ObjectRef): UseQueryResult<SourceStatus> {
  return useQuery({
    queryKey: [...sourceKey(context, ref), 'status'],
    queryFn: ({ signal }) => call(context, 'GET /object/source/status', { query: ref, signal }),
    refetchInterval: ({ state }) => state.data?.state !== 'none' && STATUS_EVERY_MS,
  });
}

export const useIsSourceRead = (context: string, ref: ObjectRef): boolean =>
  useSourceStatus(context, ref).data?.state === 'readable';

/** Read again when the source's revision or the object's `version` changes. The last answer stays meanwhile. */
export function useSource(context: string, ref: ObjectRef, version: string): UseQueryResult<ObjectSource> {
  const status = useSourceStatus(context, ref).data;
  return useQuery({
    queryKey: [...sourceKey(context, ref), status?.source?.revision, version],
    queryFn: ({ signal }) => call(context, 'GET /object/source', { query: ref, signal }),
    enabled: status?.state === 'readable',
    placeholderData: status?.state === 'readable' ? keepPreviousData : undefined,
    gcTime: 0,
  });
}

export function useSourceFile(
  context: string,
  ref: ObjectRef,
  { file, repository }: { file: string; repository?: string },
): UseQueryResult<SourceFile> {
  return useQuery({
    queryKey: [...sourceKey(context, ref), 'file', repository, file],
    queryFn: ({ signal }) =>
      call(context, 'GET /object/source/file', { query: { ...ref, file, repository }, signal }),
    gcTime: 0,
  });
}
