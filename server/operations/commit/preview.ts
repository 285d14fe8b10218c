import type { CommitPreview, CommitRequest } from '#core/api/commit.ts';
import { Failure } from '#core/api/failure.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

export function previewCommit(_client: ClusterClient, _request: CommitRequest): Promise<CommitPreview> {
  throw new Failure('unavailable', 'Commits are not built yet.');
}
