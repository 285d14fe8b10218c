import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ManualField } from '#core/api/survey.ts';
import { describePath, isWithin } from '#core/fields/path.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import { equal, objectAt } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { readYaml } from '#core/yaml/read.ts';
import { call } from '#web/api/call.ts';
import type { Scan } from '#web/api/survey.ts';
import { ProposalLink } from '#web/shared/pausing/proposal-link.tsx';
import { ObjectLink } from '#web/shared/survey/object-link.tsx';
import styles from './survey.module.css';

// How far each fix has come on its way to Git.

const STAGES: Record<NonNullable<ManualField['stage']>, string> = {
  cluster: 'Only in the cluster',
  proposed: 'Proposed',
  'in-git': 'In Git',
  done: 'Done',
};

export function FixStage({ stage, proposal }: Pick<ManualField, 'stage' | 'proposal'>): ReactNode {
  if (!stage) return null;
  const stages = Object.keys(STAGES);
  return (
    <p className={styles.detail}>
      <span className={styles.stage} title={Object.values(STAGES).join(' → ')} aria-hidden>
        {stages.map((each, index) => (
          <i key={each} data-reached={index <= stages.indexOf(stage)} />
        ))}
      </span>
      {STAGES[stage]}
      {(proposal?.branch ?? proposal?.url) && ' in '}
      <ProposalLink {...proposal} />
    </p>
  );
}

interface Fix {
  ref: ObjectRef;
  field: ManualField;
}

/** By scope, the fixes that this tab has listed. One that is done leaves no trace in the cluster for a scan to find. */
const listed = new Map<string, Map<string, Fix>>();

const fixesIn = ({ survey }: Scan): Map<string, Fix> =>
  new Map(
    survey.manual.flatMap(({ ref, fields }) =>
      fields.map((field) => [`${describeRef(ref)} ${describePath(field.path)}`, { ref, field }] as const),
    ),
  );

/** A fix also leaves the list by being reverted, so it is done only if the cluster and the source both have its value. */
async function isDone(context: string, { ref, field }: Fix): Promise<boolean> {
  const [{ yaml }, { drift }] = await Promise.all([
    call(context, 'GET /object', { query: ref }),
    call(context, 'GET /object/source', { query: ref }),
  ]);
  const differs = drift.some(({ path }) => isWithin(path, field.path) || isWithin(field.path, path));
  return !differs && equal(valueAtPointer(objectAt(readYaml(yaml)), field.pointer), field.value);
}

function DoneRow({ scan, fix }: { scan: Scan; fix: Fix }): ReactNode {
  const { ref, field } = fix;
  const { data } = useQuery({
    queryKey: ['fix-done', scan.context, ref, field.path, scan.survey.startedAt],
    queryFn: () => isDone(scan.context, fix),
    staleTime: Infinity,
  });
  if (!data) return null;
  return (
    <section className={styles.card} aria-label={`Done: ${describeRef(ref)} ${describePath(field.path)}`}>
      <header className={styles.done}>
        <h2>
          <ObjectLink scope={scan} to={ref} />
        </h2>
        <code>{describePath(field.path)}</code>
        <FixStage stage="done" />
      </header>
    </section>
  );
}

/** The fixes that were listed earlier, and have since become the source's own. */
export function DoneFixes({ scan }: { scan: Scan }): ReactNode {
  const scope = JSON.stringify([scan.context, scan.namespace]);
  const now = fixesIn(scan);
  useEffect(() => {
    // Without a value to compare, a fix that is done looks like one that was reverted.
    const known = [...now].filter(
      ([, { ref, field }]) => field.fromSource && field.value !== undefined && !isSecret(ref),
    );
    listed.set(scope, new Map([...(listed.get(scope) ?? []), ...known]));
  });
  if (!scan.survey.finishedAt) return null;
  return [...(listed.get(scope) ?? [])]
    .filter(([key]) => !now.has(key))
    .map(([key, fix]) => <DoneRow key={key} scan={scan} fix={fix} />);
}
