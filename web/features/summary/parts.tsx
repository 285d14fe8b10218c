import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';
import { fieldUrl } from '#web/api/links.ts';
import styles from './summary.module.css';

export interface Place {
  context: string;
  objectRef: ObjectRef;
}

/** A value that leads to its line in the editor. */
export function FieldLink({
  context,
  objectRef,
  path,
  children,
}: Place & { path: FieldPath; children: ReactNode }): ReactNode {
  return (
    <Link to={fieldUrl(context, objectRef, path)} title={`Go to ${describePath(path)}`}>
      {children}
    </Link>
  );
}

export function Section({
  title,
  note,
  children,
}: {
  title: string;
  note?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <section className={styles.section} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <span className={styles.muted}>{note}</span>}
      </header>
      {children}
    </section>
  );
}

/** Where it is narrow the head goes, and each cell says what it is. */
export function Table({ head, children }: { head: (string | false)[]; children: ReactNode }): ReactNode {
  return (
    <table className={styles.table}>
      <thead>
        <tr>{head.map((title) => title && <th key={title}>{title}</th>)}</tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
