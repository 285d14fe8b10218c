import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { BootstrapReport, Check } from '#core/api/bootstrap.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { isCrd } from '#core/bootstrap/applies.ts';
import { describeRef } from '#core/object/identity.ts';
import { objectUrl } from '#web/api/links.ts';
import styles from './bootstrap.module.css';

export interface ViewProps {
  context: string;
  objectRef: ObjectRef;
  report: BootstrapReport;
}

/** What a check found, how to fix it, and a link to the object to look at unless that is `objectRef`. */
export function Explanation({
  context,
  objectRef,
  check,
}: Omit<ViewProps, 'report'> & { check: Check }): ReactNode {
  const { message, fix, see } = check;
  const elsewhere = see && describeRef(see) !== describeRef(objectRef);
  return (
    <>
      {message}{' '}
      {elsewhere && (
        <Link
          className={styles.link}
          to={objectUrl(context, see, isCrd(see) && !isCrd(objectRef) ? 'bootstrap' : undefined)}
        >
          Open {isCrd(see) ? 'the CRD' : see.kind}
        </Link>
      )}
      {fix && <span className={styles.fix}>{fix}</span>}
    </>
  );
}
