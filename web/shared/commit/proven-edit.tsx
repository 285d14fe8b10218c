import { type ReactNode, useMemo } from 'react';
import type { CommitPreview } from '#core/api/commit.ts';
import { patchLines } from '#core/draft/change-text.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { LineDiff } from '#web/ui/value-diff.tsx';
import styles from './commit.module.css';
import type { Committing } from './use-commit.ts';

function FileDiff({ path, diff }: CommitPreview['files'][number]): ReactNode {
  const lines = useMemo(() => patchLines(diff), [diff]);
  return (
    <figure className={styles.file} aria-label={path}>
      <figcaption>
        <code>{path}</code>
      </figcaption>
      <LineDiff lines={lines} />
    </figure>
  );
}

function AlsoChanged({ items }: { items: string[] }): ReactNode {
  const [first, more] = useFirst(items, 'changes', 8);
  return (
    <>
      <ul className={styles.also}>
        {first.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
      {more}
    </>
  );
}

function Proof({ proof, changes, unplaced, alsoChanges }: CommitPreview): ReactNode {
  const placed = changes.filter(({ chosen }) => chosen).length - unplaced.filter(({ id }) => id).length;
  const [fields, have] = placed === 1 ? ['field', 'has'] : ['fields', 'have'];
  const what = unplaced.length > 0 ? `the ${fields} that ${have} a place,` : `the ticked ${fields}`;
  return proof === 'exact' ? (
    <p>
      <strong className={styles.good}>Proven.</strong> Built with this edit, the source changes {what} and
      nothing else.
    </p>
  ) : (
    <>
      <p>
        <strong className={styles.warn}>This changes more.</strong> Built with this edit, the source changes{' '}
        {what} and also:
      </p>
      <AlsoChanged items={alsoChanges} />
    </>
  );
}

interface Props {
  preview: CommitPreview;
  committing: Committing;
}

/** A shared file is edited only on request, which can be taken back. */
function Sharing({ preview: { sharedOffer }, committing: { request, share } }: Props): ReactNode {
  if (request.shared) {
    return (
      <div>
        <Checkbox checked onChange={share}>
          Allow an edit that changes other objects or deployments too
        </Checkbox>
      </div>
    );
  }
  return (
    sharedOffer && (
      <div className={styles.quiet}>
        <p>
          <Button size="small" onClick={() => share(true)}>
            Change the base instead
          </Button>
          {sharedOffer.length > 0 && ' That also changes:'}
        </p>
        <AlsoChanged items={sharedOffer} />
      </div>
    )
  );
}

/** The diff, or a release's values, and what the renderer made of it. */
export function ProvenEdit(props: Props): ReactNode {
  const { preview, committing } = props;
  const { proof, files, values, valuesAdvice } = preview;
  return (
    <section className={styles.card} aria-label="The edit" aria-busy={!committing.current}>
      {files.map((file) => (
        <FileDiff key={file.path} {...file} />
      ))}
      {values && (
        <figure className={styles.file} aria-label="Values to add">
          <figcaption>{valuesAdvice}</figcaption>
          <pre className={styles.values}>{writeYaml(values)}</pre>
        </figure>
      )}
      {proof !== 'none' && (
        <div>
          <Proof {...preview} />
        </div>
      )}
      {proof === 'wider' && !committing.request.shared && (
        <div>
          <Checkbox checked={committing.wider} onChange={committing.allowWider}>
            Allow these other changes
          </Checkbox>
        </div>
      )}
      <Sharing {...props} />
    </section>
  );
}
