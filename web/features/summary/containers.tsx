import type { ReactNode } from 'react';
import type { Amounts, ContainerLine, Usage } from '#core/api/summary.ts';
import { fieldsPath } from '#core/fields/path.ts';
import { parseQuantity } from '#core/object/quantity.ts';
import { describeAmount } from '#core/summary/usage.ts';
import { Badge } from '#web/ui/badge.tsx';
import { FieldLink, type Place, Section, Table } from './parts.tsx';
import styles from './summary.module.css';

/** The share of its limit from which a container's usage is marked. */
const NEAR_LIMIT = 0.9;

function noteOn(usage: Usage | undefined, pods: number): string | undefined {
  if (!usage) return undefined;
  if (!usage.served) return 'No usage, as this cluster has no metrics API.';
  if (usage.problem || pods === 0) return usage.problem;
  if (usage.pods.length === 0) return 'The metrics API has no figures for it.';
  return pods > 1 ? 'Usage is the highest among the Pods.' : undefined;
}

function Resource({
  container,
  resource,
  used,
  ...place
}: Place & { container: ContainerLine; resource: keyof Amounts; used?: Amounts }): ReactNode {
  const { request, limit } = container[resource];
  const link = (side: string, value: string | undefined): ReactNode => (
    <span className={value ? undefined : styles.muted}>
      <FieldLink {...place} path={[...container.path, ...fieldsPath('resources', `${side}s`, resource)]}>
        {value ? `${value} ${side}` : `no ${side}`}
      </FieldLink>
    </span>
  );
  const ceiling = parseQuantity(limit);
  const share = used && ceiling ? used[resource] / ceiling : undefined;
  return (
    <td data-label={resource === 'cpu' ? 'CPU' : 'Memory'}>
      {link('request', request)}, {link('limit', limit)}
      {used && (
        <div className={styles.usage}>
          <Badge tone={(share ?? 0) >= NEAR_LIMIT ? 'warn' : 'neutral'}>
            Uses {describeAmount(resource, used[resource])}
            {share !== undefined && `, ${Math.round(share * 100)}% of the limit`}
          </Badge>
        </div>
      )}
    </td>
  );
}

export function Containers({
  containers,
  usage,
  pods,
  ...place
}: Place & { containers: ContainerLine[]; usage?: Usage; pods: number }): ReactNode {
  return (
    <Section title="Containers" note={noteOn(usage, pods)}>
      <Table head={['Container', 'Image', 'CPU', 'Memory', 'Probes']}>
        {containers.map((container) => {
          const { name, path, role, image, probes, state, lastEnding } = container;
          const used = usage?.containers.find((each) => each.name === name);
          return (
            <tr key={name}>
              <th scope="row">
                <FieldLink {...place} path={path}>
                  {name}
                </FieldLink>{' '}
                {role && <Badge>{role}</Badge>}
                {state && <p className={styles.detail}>{state}</p>}
                {lastEnding && <p className={styles.detail}>Before: {lastEnding}</p>}
              </th>
              <td className={styles.text}>
                <FieldLink {...place} path={[...path, ...fieldsPath('image')]}>
                  <code>{image}</code>
                </FieldLink>
              </td>
              <Resource {...place} container={container} resource="cpu" used={used} />
              <Resource {...place} container={container} resource="memory" used={used} />
              <td data-label="Probes">
                {probes.length === 0 && <span className={styles.muted}>none</span>}
                {probes.map((probe, index) => (
                  <span key={probe}>
                    {index > 0 && ', '}
                    <FieldLink {...place} path={[...path, ...fieldsPath(`${probe}Probe`)]}>
                      {probe}
                    </FieldLink>
                  </span>
                ))}
              </td>
            </tr>
          );
        })}
      </Table>
    </Section>
  );
}
