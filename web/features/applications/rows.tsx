import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Application } from '#core/api/applications.ts';
import { describeRef } from '#core/object/identity.ts';
import { shortRevision } from '#core/source/url.ts';
import { applicationUrl } from '#web/api/links.ts';
import styles from './applications.module.css';
import { ApplicationBadges } from './badges.tsx';
import type { Scope } from './queries.ts';

interface Props extends Scope {
  applications: Application[];
  isCounting: boolean;
  isStale: boolean;
  /** Without sources and messages. */
  brief?: boolean;
}

export function ApplicationRows({ context, namespace, applications, brief, ...status }: Props): ReactNode {
  return (
    <ul className={styles.rows} aria-label="Applications">
      {applications.map((application) => {
        const { ref, revision, source, message, unlisted } = application;
        const facts = [
          ref.namespace === namespace ? ref.kind : `${ref.kind} in ${ref.namespace}`,
          !brief && source,
          revision && shortRevision(revision),
        ];
        return (
          <li key={describeRef(ref)}>
            <div>
              <Link to={applicationUrl(context, ref)}>{ref.name}</Link>{' '}
              <span className={brief ? styles.below : styles.quiet}>{facts.filter(Boolean).join(' · ')}</span>
              {!brief && (message ?? unlisted) && <p className={styles.cause}>{message ?? unlisted}</p>}
            </div>
            <div className={styles.badges}>
              <ApplicationBadges application={application} {...status} />
            </div>
          </li>
        );
      })}
    </ul>
  );
}
