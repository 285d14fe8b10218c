import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { objectUrl } from '#web/api/links.ts';
import type { Scope } from '#web/api/survey.ts';
import styles from './scan.module.css';

export function ObjectLink({ scope, to }: { scope: Scope; to: ObjectRef }): ReactNode {
  return (
    <span className={styles.object}>
      <Link to={objectUrl(scope.context, to)}>{to.name}</Link>{' '}
      <span className={styles.quiet}>
        {to.kind}
        {to.namespace && to.namespace !== scope.namespace && ` in ${to.namespace}`}
      </span>
    </span>
  );
}
