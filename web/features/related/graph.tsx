import { ChevronDown, ChevronUp } from 'lucide-react';
import { type CSSProperties, type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { RelatedView } from '#core/api/related.ts';
import { nameOf } from '#core/object/identity.ts';
import {
  type Branch,
  type Bunch,
  bunchesOf,
  depthOf,
  describeFold,
  tallyOf,
  treesOf,
} from '#core/related/graph.ts';
import { refId } from '#core/related/reference.ts';
import { useFirst } from '#web/ui/use-first.tsx';
import { ObjectNode, SubjectNode } from './node.tsx';
import styles from './related.module.css';

interface Place {
  context: string;
  objectRef: ObjectRef;
}

/** Two trees that meet at the object. They are nested lists, and the style sheet draws the lines. */
export function Graph({ view, ...place }: Place & { view: RelatedView }): ReactNode {
  const { upstream, downstream } = treesOf(view.related);
  const columns = depthOf(upstream) + 1 + depthOf(downstream);
  const name = nameOf(place.objectRef);
  return (
    <div className={styles.graph} style={{ '--columns': columns } as CSSProperties}>
      <div className={styles.upstream}>
        <Tree {...place} branches={upstream} label={`What leads to ${name}`} />
      </div>
      <SubjectNode objectRef={place.objectRef} {...view.subject} />
      <div className={styles.downstream}>
        <Tree {...place} branches={downstream} label={`What ${name} leads to`} />
      </div>
    </div>
  );
}

function Tree({ branches, label, ...place }: Place & { branches: Branch[]; label?: string }): ReactNode {
  if (branches.length === 0) return null;
  return (
    <ul className={styles.tree} aria-label={label}>
      {bunchesOf(branches).map((bunch) => (
        <Siblings key={bunch.id} {...place} bunch={bunch} />
      ))}
    </ul>
  );
}

function Siblings({ bunch, ...place }: Place & { bunch: Bunch }): ReactNode {
  const [open, setOpen] = useState(false);
  const [unfolded, more] = useFirst(bunch.folded, 'of these');
  const itemOf = (branch: Branch): ReactNode => (
    <li key={refId(branch.ref)}>
      <ObjectNode context={place.context} home={place.objectRef.namespace} entry={branch} />
      <Tree {...place} branches={branch.branches} />
    </li>
  );
  return (
    <>
      {bunch.shown.map(itemOf)}
      {bunch.folded.length > 0 && (
        <li>
          <button
            type="button"
            className={styles.fold}
            aria-expanded={open}
            data-troubled={bunch.folded.some(({ troubled }) => troubled)}
            onClick={() => setOpen(!open)}
          >
            <span>
              {describeFold(bunch)} <small>{tallyOf(bunch.folded)}</small>
            </span>
            {open ? <ChevronUp /> : <ChevronDown />}
          </button>
        </li>
      )}
      {open && unfolded.map(itemOf)}
      {open && more && <li>{more}</li>}
    </>
  );
}
