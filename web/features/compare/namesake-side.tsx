import { Columns2 } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Link } from 'react-router';
import { nameOf } from '#core/object/identity.ts';
import { compareUrl } from '#web/api/links.ts';
import { useObjectRow } from '#web/api/object.ts';
import { useSession } from '#web/api/session.ts';
import { Button } from '#web/ui/button.tsx';
import { Input } from '#web/ui/input.tsx';
import { Select } from '#web/ui/select.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './compare.module.css';
import { Differences, type SideProps } from './differences.tsx';

const MOST_OFFERED = 12;

export function NamesakeSide(props: SideProps): ReactNode {
  const { context, objectRef, counterpart, choose } = props;
  const { otherContext = context, otherNamespace = objectRef.namespace } = counterpart;
  const suggestions = useId();
  const contexts = new Set([...(useSession().data?.contexts ?? []).map(({ name }) => name), otherContext]);
  const otherRef = { ...objectRef, namespace: otherNamespace };
  const version = useObjectRow(otherContext, otherRef).rows[0]?.resourceVersion;
  const everywhere = useObjectRow(otherContext, { ...objectRef, namespace: undefined });
  const namespaces = everywhere.rows
    .flatMap(({ namespace }) => namespace ?? [])
    .filter((namespace) => otherContext !== context || namespace !== objectRef.namespace)
    .toSorted();

  const isItself = otherContext === context && otherNamespace === objectRef.namespace;
  const name =
    otherContext === context ? otherNamespace : [otherContext, otherNamespace].filter(Boolean).join('/');
  const inNamespace = (namespace: string): void => choose({ ...counterpart, otherNamespace: namespace });
  const back = { with: 'namesake', otherContext: context, otherNamespace: objectRef.namespace } as const;

  function offers(): ReactNode {
    const { state, error } = everywhere;
    if (state === 'loading') return <LoadingState />;
    if (error && error.code !== 'forbidden') return <FailureState error={error} />;
    const buttons = namespaces.slice(0, MOST_OFFERED).map((namespace) => (
      <Button key={namespace} onClick={() => inNamespace(namespace)}>
        {namespace}
      </Button>
    ));
    const advice = error
      ? 'You may not look in all namespaces. Type the name of one.'
      : namespaces.length > 0
        ? 'These namespaces have one too.'
        : `There is no other in ${context}.${contexts.size > 1 ? ' Choose another context.' : ''}`;
    return (
      <EmptyState icon={Columns2} title={`Compare with another ${nameOf(objectRef)}`} action={buttons}>
        {advice}
      </EmptyState>
    );
  }

  return (
    <>
      <form
        className={styles.choices}
        onSubmit={(event) => {
          event.preventDefault();
          inNamespace((new FormData(event.currentTarget).get('namespace') as string).trim());
        }}
      >
        {contexts.size > 1 && (
          <Select
            label="Other context"
            value={otherContext}
            options={[...contexts].map((value) => ({ value, label: value }))}
            onChange={(chosen) => choose({ ...counterpart, otherContext: chosen })}
          />
        )}
        {objectRef.namespace && (
          <>
            <Input
              key={otherNamespace}
              name="namespace"
              aria-label="Other namespace"
              placeholder="Namespace"
              defaultValue={isItself ? '' : otherNamespace}
              list={suggestions}
            />
            <datalist id={suggestions}>
              {namespaces.map((namespace) => (
                <option key={namespace}>{namespace}</option>
              ))}
            </datalist>
            <Button type="submit">Compare</Button>
          </>
        )}
        {!isItself && version && (
          <Button asChild variant="ghost">
            <Link to={compareUrl(otherContext, otherRef, back)}>Swap sides</Link>
          </Button>
        )}
      </form>
      {isItself ? offers() : <Differences {...props} key={name} name={name ?? ''} version={version} />}
    </>
  );
}
