import { type ReactNode, useState } from 'react';
import type { BundleObject, BundleResult } from '#core/api/bundle.ts';
import type { Change } from '#core/api/edit.ts';
import { describeRef } from '#core/object/identity.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import type { Tone } from '#web/ui/tone.ts';
import styles from './bundles.module.css';

const RESULTS: Record<BundleResult, { planned: string; tone: Tone }> = {
  created: { planned: 'create', tone: 'good' },
  configured: { planned: 'change', tone: 'draft' },
  unchanged: { planned: 'unchanged', tone: 'neutral' },
  recreated: { planned: 'recreate', tone: 'warn' },
  pruned: { planned: 'prune', tone: 'bad' },
  kept: { planned: 'kept', tone: 'warn' },
  unchecked: { planned: 'not checkable yet', tone: 'neutral' },
  skipped: { planned: 'skipped', tone: 'neutral' },
  failed: { planned: 'refused', tone: 'bad' },
  unconfirmed: { planned: 'unconfirmed', tone: 'warn' },
};

interface Props {
  objects: BundleObject[];
  isPlan: boolean;
  onGoTo?: (source: NonNullable<BundleObject['source']>) => void;
  renderChange?: (change: Change, object: BundleObject) => ReactNode;
}

function standingOf({ state, result, changes }: BundleObject, isPlan: boolean): { word: string; tone: Tone } {
  if (state !== 'done' || !result) return { word: state, tone: 'neutral' };
  if (result === 'failed' && changes) return { word: 'conflict', tone: 'warn' };
  return { word: isPlan ? RESULTS[result].planned : result, tone: RESULTS[result].tone };
}

function Row({
  object,
  isPlan,
  onGoTo,
  renderChange,
}: Omit<Props, 'objects'> & { object: BundleObject }): ReactNode {
  const { kind, namespace, name, source, message, notes, changes } = object;
  const { word, tone } = standingOf(object, isPlan);
  const title = (
    <>
      <span className={styles.quiet}>{kind}</span> {namespace && `${namespace}/`}
      {name}
    </>
  );
  return (
    <li aria-label={describeRef(object)}>
      <div className={styles.object}>
        {source && onGoTo ? (
          <button type="button" title={`${source.file}:${source.line}`} onClick={() => onGoTo(source)}>
            {title}
          </button>
        ) : (
          <span>{title}</span>
        )}
        <Badge tone={tone}>{word}</Badge>
      </div>
      {!(isPlan && changes) && <p className={styles.message}>{message}</p>}
      {notes?.map((note) => (
        <p key={note} className={styles.message}>
          {note}
        </p>
      ))}
      {changes?.map((change) => renderChange?.(change, object))}
    </li>
  );
}

/** Objects by stage, under counts that filter them: one refusal or prune among a hundred must not be missed. */
export function ObjectList({ objects, ...row }: Props): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const standings = objects.map((object) => standingOf(object, row.isPlan));
  const tones = new Map(standings.map(({ word, tone }) => [word, tone]));
  const only = chosen !== undefined && tones.has(chosen) ? chosen : undefined;
  const shown = objects.filter((_, index) => !only || standings[index]?.word === only);
  return (
    <>
      <fieldset className={styles.counts} aria-label="Show only">
        {[...tones].map(([word, tone]) => (
          <Button
            key={word}
            size="small"
            aria-pressed={word === only}
            onClick={() => setChosen(word === only ? undefined : word)}
          >
            <Badge tone={tone}>{standings.filter((each) => each.word === word).length}</Badge> {word}
          </Button>
        ))}
      </fieldset>
      {[...new Set(shown.map(({ stage }) => stage))].map((stage) => (
        <section key={stage} className={styles.stage} aria-label={stage}>
          <h3>{stage}</h3>
          <ul>
            {shown
              .filter((object) => object.stage === stage)
              .map((object) => (
                <Row key={object.id} object={object} {...row} />
              ))}
          </ul>
        </section>
      ))}
    </>
  );
}
