import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { lastValues } from '#core/timeline/shown/last-values.ts';
import { timelineAt } from '#web/shared/timeline/use-timeline.ts';
import { useLineHover } from '#web/ui/monaco/use-line-hover.ts';
import { useNow } from '#web/ui/use-now.ts';
import styles from '../gutter/card.module.css';

/** One version of an object. Its timeline is read only once a line is hovered over. */
export interface Version {
  context: string;
  objectRef: ObjectRef;
  resourceVersion: string;
}

const TITLE = 'Last known changes';

const holdsValue = ({ kind }: LineMark): boolean => kind === 'owned' || kind === 'unowned';

/** For the gutter's card of a line. */
export function LastValues({ version, mark }: { version: Version; mark: LineMark }): ReactNode {
  const { data } = useQuery({ ...timelineAt(version), enabled: holdsValue(mark) });
  const now = useNow(60_000);
  const found = data && holdsValue(mark) ? lastValues(data.entries, mark.path, now) : [];
  return (
    found.length > 0 && (
      <div className={styles.past}>
        <strong>{TITLE}</strong>
        {found.map(({ values, writer, when }, index) => (
          <div key={index}>
            <code>{values}</code>
            <p>
              {when} · <bdi>{writer}</bdi>
            </p>
          </div>
        ))}
      </div>
    )
  );
}

/** The same, over the line's text. */
export function LastValuesHover({ version, marks }: { version: Version; marks: LineMark[] }): null {
  const queryClient = useQueryClient();
  useLineHover(async (line) => {
    const mark = marks[line - 1];
    if (!mark || !holdsValue(mark)) return undefined;
    const timeline = await queryClient.fetchQuery(timelineAt(version)).catch(() => undefined);
    const lines = lastValues(timeline?.entries ?? [], mark.path, Date.now()).map(
      ({ values, writer, when }) => `${when} · ${writer}: ${values}`,
    );
    return lines.length > 0 ? { title: TITLE, lines } : undefined;
  });
  return null;
}
