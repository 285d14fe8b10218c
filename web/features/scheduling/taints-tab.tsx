import { type ReactNode, useMemo } from 'react';
import type { DraftFormProps } from '#core/draft/draft.ts';
import { taintProblems } from '#core/scheduling/entries.ts';
import { taintsOf } from '#core/scheduling/groups.ts';
import { describeTaint, readTaint } from '#core/scheduling/taints.ts';
import { EntryList } from './entry-list.tsx';
import { EvictionsSection } from './evictions-section.tsx';
import styles from './scheduling.module.css';
import { Unreadable } from './unreadable.tsx';
import { useDraftObject } from './use-draft-object.ts';
import { useSchedulingFacts } from './use-scheduling-facts.ts';

export function TaintsTab(props: DraftFormProps): ReactNode {
  const { context, objectRef, draft } = props;
  const drafted = useDraftObject(props);
  const nodes = useSchedulingFacts(context, {}, { once: true }).data?.nodes;
  const known = useMemo(() => taintsOf(nodes ?? []), [nodes]);
  const list = drafted.listAt(['spec', 'taints']);
  if (drafted.problem || list.malformed) {
    return <Unreadable {...props} problem={drafted.problem ?? 'Its taints are not a list.'} />;
  }
  return (
    <div className={styles.page}>
      <EntryList
        noun="taint"
        list={list}
        view={draft.live}
        known={known}
        describe={(entry) => describeTaint(readTaint(entry))}
        check={(form, others) => taintProblems(form, others.map(readTaint))}
      />
      <EvictionsSection
        context={context}
        node={objectRef.name}
        before={list.saved.map(readTaint)}
        after={list.entries.map(readTaint)}
      />
    </div>
  );
}
