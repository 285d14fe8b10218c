import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SourceName } from '#core/api/source.ts';
import { repositoryName, shortRevision } from '#core/source/url.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { ConnectOffer } from '#web/shared/source/connect-offer.tsx';
import styles from './source-line.module.css';

function Named({ repository, revision, path }: SourceName): ReactNode {
  return (
    <span>
      From <b title={repository}>{repository ? repositoryName(repository) : 'its Helm release'}</b>
      {path && (
        <>
          {' · '}
          <code>{path}</code>
        </>
      )}
      {revision && (
        <span title={revision}> · {repository ? shortRevision(revision) : `revision ${revision}`}</span>
      )}
    </span>
  );
}

/** Where the object's reconciler takes it from, and the way to connect that. */
export function SourceLine({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const status = useSourceStatus(context, objectRef).data;
  if (!status || status.state === 'none') return null;
  const { state, source, connect = [], charts = [], message } = status;
  return (
    <section className={styles.line} aria-label="Source">
      {state === 'readable' && source && <Named {...source} />}
      {state === 'readable' && connect.length > 0 && (
        <span>Kadastre has not read Git, where its values are.</span>
      )}
      {state === 'unreadable' && <span>Its source is not read. {message}</span>}
      {state === 'not-connected' && (
        <span>Kadastre has not read {charts.length === connect.length ? 'its chart' : 'Git'}.</span>
      )}
      {connect.map((url) => (
        <ConnectOffer key={url} context={context} url={url} charts={charts.includes(url)} />
      ))}
    </section>
  );
}
