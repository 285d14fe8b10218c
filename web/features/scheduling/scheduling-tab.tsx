import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router';
import { type DraftFormProps, isDirty } from '#core/draft/draft.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { equal, type Json, objectAt, omit, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { runsPods } from '#core/object/workload-kinds.ts';
import { tolerationProblems } from '#core/scheduling/entries.ts';
import { describeCountdown, shortestStay } from '#core/scheduling/evictions.ts';
import { taintsOf } from '#core/scheduling/groups.ts';
import { type Placement, placementOf, schedulingFactsQuery } from '#core/scheduling/placement.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { describeToleration, readToleration, tolerationFor } from '#core/scheduling/taints.ts';
import { Notice } from '#web/ui/notice.tsx';
import { Select } from '#web/ui/select.tsx';
import { EntryList } from './entry-list.tsx';
import { NodesSection } from './nodes-section.tsx';
import { SchedulerVerdict } from './scheduler-verdict.tsx';
import styles from './scheduling.module.css';
import { Unreadable } from './unreadable.tsx';
import { type DraftObject, useDraftObject } from './use-draft-object.ts';
import { useSchedulingFacts } from './use-scheduling-facts.ts';

export function SchedulingTab(props: DraftFormProps): ReactNode {
  const drafted = useDraftObject(props);
  const [search, setSearch] = useSearchParams();
  const specs = podSpecsIn(drafted.object).map(toPointer);
  const spec = specs.find((pointer) => pointer === search.get('podSpec')) ?? specs[0];
  if (spec === undefined) return <Unreadable {...props} problem={drafted.problem ?? 'It has no Pod spec.'} />;
  if (drafted.listAt([...fromPointer(spec), 'tolerations']).malformed) {
    return <Unreadable {...props} problem="Its tolerations are not a list." />;
  }
  return (
    <div className={styles.page}>
      {runsPods(props.objectRef) && <SchedulerVerdict {...props} />}
      {specs.length > 1 && (
        <Select
          label="Pod template"
          value={spec}
          options={specs.map((pointer) => ({ value: pointer, label: fromPointer(pointer).join('.') }))}
          onChange={(podSpec) => setSearch({ podSpec }, { replace: true })}
        />
      )}
      <PodSpec key={spec} {...props} drafted={drafted} spec={spec} />
    </div>
  );
}

function Injected({ placement }: { placement: Placement }): ReactNode {
  const added = placement.tolerations.filter(({ addedBy }) => addedBy);
  return (
    added.length > 0 && (
      <details className={styles.muted}>
        <summary>Kubernetes adds {added.length} more to each Pod, and they are counted above</summary>
        {added.map((toleration, index) => (
          <p key={index}>
            <code>{describeToleration(toleration)}</code> from {toleration.addedBy}
          </p>
        ))}
      </details>
    )
  );
}

const withoutLimit = (entry: Json): Json => omit(objectAt(entry), ['tolerationSeconds']);

function PodSpec({
  context,
  draft,
  drafted,
  spec,
}: DraftFormProps & { drafted: DraftObject; spec: string }): ReactNode {
  const { object } = drafted;
  const facts = useSchedulingFacts(context, schedulingFactsQuery(object, fromPointer(spec)));
  const { nodes, runtimeClass } = facts.data ?? {};
  const placement = useMemo(
    () => placementOf(object, fromPointer(spec), runtimeClass),
    [object, spec, runtimeClass],
  );
  const known = useMemo(() => taintsOf(nodes ?? []), [nodes]);
  const list = drafted.listAt([...fromPointer(spec), 'tolerations']);
  const isPod = groupKindOf(object) === '/Pod';
  const home = isPod ? stringAt(object, 'spec', 'nodeName') : undefined;
  const homeTaints = nodes?.find(({ name }) => name === home)?.taints ?? [];
  const countdown = shortestStay(homeTaints, list.saved.map(readToleration));

  return (
    <>
      {countdown?.toleration && !draft.live.deletingSince && (
        <Notice tone="warn">{describeCountdown(countdown.taint)}</Notice>
      )}
      <NodesSection
        context={context}
        facts={facts}
        placement={placement}
        drafted={isDirty(draft)}
        home={home}
        onTolerate={(taint) => list.set([...list.entries, tolerationFor(taint)])}
      />
      <EntryList
        noun="toleration"
        list={list}
        view={draft.live}
        known={known}
        describe={(entry) => describeToleration(readToleration(entry))}
        check={tolerationProblems}
        isFixed={(entry) =>
          isPod && list.saved.some((each) => equal(withoutLimit(each), withoutLimit(entry)))
        }
      >
        {isPod && (
          <p className={styles.muted}>
            A Pod can gain tolerations and change their time limits, but never lose one. A Pod that replaces
            it starts from its controller’s template again.
          </p>
        )}
        {groupKindOf(object) === 'batch/Job' && (
          <p className={styles.muted}>
            A Job’s template can change only while it is suspended and has not started. Otherwise, change its
            Pods or its CronJob.
          </p>
        )}
        <Injected placement={placement} />
      </EntryList>
    </>
  );
}
