import { Ban, CircleCheck, Timer, TrendingDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Taint, Verdict } from '#core/api/scheduling.ts';
import { describeDelay } from '#core/scheduling/evictions.ts';
import type { NodeGroup } from '#core/scheduling/groups.ts';
import { type Finding, VERDICTS } from '#core/scheduling/judge.ts';
import { describeTaint, describeToleration, isCordon } from '#core/scheduling/taints.ts';
import { countOf } from '#core/words.ts';
import { objectUrl } from '#web/api/links.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { Rule } from './rule.tsx';
import styles from './scheduling.module.css';

const LOOKS = {
  schedulable: { tone: 'good', Icon: CircleCheck, label: 'Schedulable' },
  discouraged: { tone: 'neutral', Icon: TrendingDown, label: 'Discouraged' },
  evicted: { tone: 'warn', Icon: Timer, label: 'Evicted' },
  blocked: { tone: 'bad', Icon: Ban, label: 'Blocked' },
} as const satisfies Record<Verdict, object>;

const NAMES_SHOWN = 3;
/** For each verdict, so that many rows of one hide neither the next nor the form below. */
const ROWS_SHOWN = 6;

interface Props {
  context: string;
  groups: NodeGroup[];
  /** The Node that a Pod is bound to. */
  home?: string;
  onTolerate: (taint: Taint) => void;
}

function NodeNames({ context, names, home }: { context: string; names: string[]; home?: string }): ReactNode {
  const ordered = home && names.includes(home) ? [home, ...names.filter((name) => name !== home)] : names;
  const [shown, more] = useFirst(ordered, 'Nodes', NAMES_SHOWN);
  return (
    <div className={styles.names}>
      {names.length > NAMES_SHOWN && <strong>{countOf(names.length, 'Node')}</strong>}
      {shown.map((name) => (
        <span key={name}>
          <Link to={objectUrl(context, { apiVersion: 'v1', kind: 'Node', name }, 'taints')}>{name}</Link>{' '}
          {name === home && <Badge>Runs here</Badge>}
        </span>
      ))}
      {more}
    </div>
  );
}

function Reason({ finding, onTolerate }: { finding: Finding } & Pick<Props, 'onTolerate'>): ReactNode {
  const { taint, toleration, reason } = finding;
  if (!taint) return <li>{reason}</li>;
  return (
    <li>
      <span>
        {isCordon(taint) && 'Cordoned: '}
        <Rule text={describeTaint(taint)} />{' '}
        <span className={styles.muted}>{toleration ? 'is tolerated by' : 'is not tolerated'}</span>{' '}
        {toleration && <Rule text={describeToleration(toleration)} />}
        {toleration?.addedBy && <span className={styles.muted}>, from {toleration.addedBy}</span>}
      </span>
      {!toleration && (
        <Button
          size="small"
          aria-label={`Tolerate this: ${describeTaint(taint)}`}
          onClick={() => onTolerate(taint)}
        >
          Tolerate this
        </Button>
      )}
    </li>
  );
}

function VerdictRows({
  verdict,
  context,
  groups,
  home,
  onTolerate,
}: Props & { verdict: Verdict }): ReactNode {
  const { tone, Icon, label } = LOOKS[verdict];
  const isHome = ({ nodes }: NodeGroup): number => Number(home !== undefined && nodes.includes(home));
  const own = groups.filter((group) => group.verdict === verdict).toSorted((a, b) => isHome(b) - isHome(a));
  const [shown, more] = useFirst(own, `${label.toLowerCase()} groups`, ROWS_SHOWN);
  return (
    <>
      {shown.map(({ evictedAfter, nodes, findings }) => (
        <tr key={nodes[0]}>
          <td>
            <Badge tone={tone}>
              <Icon /> {label} {evictedAfter !== undefined && describeDelay(evictedAfter)}
            </Badge>
          </td>
          <td>
            <NodeNames context={context} names={nodes} home={home} />
          </td>
          <td>
            <ul className={styles.reasons}>
              {findings.map((finding) => (
                <Reason key={finding.reason} finding={finding} onTolerate={onTolerate} />
              ))}
              {findings.length === 0 && <li className={styles.muted}>No taint or selector keeps it out.</li>}
            </ul>
          </td>
        </tr>
      ))}
      {more && (
        <tr>
          <td colSpan={3}>{more}</td>
        </tr>
      )}
    </>
  );
}

export function NodeMatrix(props: Props): ReactNode {
  return (
    <table className={styles.table}>
      <thead>
        <tr>
          <th>Verdict</th>
          <th>Nodes</th>
          <th>What decides it</th>
        </tr>
      </thead>
      <tbody>
        {VERDICTS.map((verdict) => (
          <VerdictRows key={verdict} verdict={verdict} {...props} />
        ))}
      </tbody>
    </table>
  );
}
