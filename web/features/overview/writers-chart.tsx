import { ChevronRight } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { describeOwner } from '#core/managers/describe.ts';
import { listUrl, typeName } from '#web/api/links.ts';
import type { Scan } from '#web/api/survey.ts';
import { colourOf } from '#web/ui/owner-colour.ts';
import styles from './chart.module.css';
import { useFirst } from '#web/ui/use-first.tsx';
import { countOf } from '#core/words.ts';
import { type Group, groupCounts, managersOf } from './writers.ts';

/** No namespace can have this name. */
const CLUSTER_WIDE = '-';

interface Column {
  manager: string;
  name: string;
  colour: string;
}

/** Managers across, namespaces down. A namespace opens into its kinds, and a kind's number leads to the objects. */
export function WritersChart({ scan: { context, namespace, survey } }: { scan: Scan }): ReactNode {
  const [search] = useSearchParams();
  const allPlaces = groupCounts(survey.counts, (count) => count.namespace ?? CLUSTER_WIDE);
  const [places, morePlaces] = useFirst(allPlaces, 'namespaces');
  const [managers, moreWriters] = useFirst(managersOf(survey.counts), 'managers', 20);
  const columns = managers.map((manager) => {
    const { name } = describeOwner({ manager, operation: 'Update' });
    return { manager, name, colour: colourOf(name) };
  });
  const most = Math.max(...places.flatMap(({ byManager }) => [...byManager.values()]));

  function cells(
    { byManager }: Group,
    where: string,
    urlOf: (manager: string) => string,
    replace?: true,
  ): ReactNode {
    return columns.map(({ manager, name, colour }) => {
      const count = byManager.get(manager);
      if (!count) return <td key={manager} aria-label="None" />;
      // On a linear scale, Pods would leave every other cell pale.
      const style = { '--owner': colour, '--share': Math.log1p(count) / Math.log1p(most) } as CSSProperties;
      const label = `${name}: ${countOf(count, 'object')} ${where}`;
      return (
        <td key={manager}>
          <Link to={urlOf(manager)} replace={replace} style={style} aria-label={label} title={label}>
            {count.toLocaleString('en')}
          </Link>
        </td>
      );
    });
  }

  function kindRow(group: Group): ReactNode {
    const [first] = group.counts;
    const list = listUrl(context, first, first.namespace);
    return (
      <tr key={group.key} className={namespace ? undefined : styles.nested}>
        <th scope="row">
          <Link to={list} title={group.key}>
            {first.kind}
          </Link>
        </th>
        {cells(
          group,
          `of kind ${first.kind}`,
          (owner) => `${list}?${new URLSearchParams({ owner }).toString()}`,
        )}
      </tr>
    );
  }

  function placeRows(place: Group): ReactNode {
    const open = !!namespace || search.get('open') === place.key;
    const opened = `?open=${encodeURIComponent(place.key)}`;
    const wide = place.key === CLUSTER_WIDE;
    return (
      <tbody key={place.key}>
        {!namespace && (
          <tr className={styles.place}>
            <th scope="row">
              <Link to={open ? '?' : opened} replace aria-expanded={open}>
                <ChevronRight />
                {wide ? <i>no namespace</i> : place.key}
              </Link>
            </th>
            {cells(place, `in ${wide ? 'no namespace' : place.key}`, () => opened, true)}
          </tr>
        )}
        {open && groupCounts(place.counts, typeName).map(kindRow)}
      </tbody>
    );
  }

  return (
    <>
      <div className={styles.frame}>
        <table className={styles.chart} aria-label="Who writes where">
          <thead>
            <tr>
              <th>{namespace ? 'Kind' : 'Namespace'}</th>
              {columns.map((column) => (
                <ColumnHead key={column.manager} {...column} />
              ))}
            </tr>
          </thead>
          {places.map(placeRows)}
        </table>
      </div>
      {morePlaces}
      {moreWriters}
    </>
  );
}

function ColumnHead({ manager, name, colour }: Column): ReactNode {
  return (
    <th scope="col" title={manager} style={{ '--owner': colour } as CSSProperties}>
      <span>{name}</span>
    </th>
  );
}
