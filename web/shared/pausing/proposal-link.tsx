import type { ReactNode } from 'react';
import type { ProposalView } from '#core/api/pause.ts';

/** The link comes from the cluster, so the host that it leads to is always shown. */
export function ProposalLink({ branch, url }: ProposalView): ReactNode {
  const host = url && URL.canParse(url) ? new URL(url).host : undefined;
  return (
    <>
      {branch && <code>{branch}</code>}
      {branch && host && ' on '}
      {host && (
        <a href={url} target="_blank" rel="noreferrer">
          {host}
        </a>
      )}
    </>
  );
}
