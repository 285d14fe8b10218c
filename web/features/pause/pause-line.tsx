import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Pause, SwitchView } from '#core/api/pause.ts';
import { describePause } from '#core/pause/words.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { objectUrl } from '#web/api/links.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Time } from '#web/ui/time.tsx';
import type { Tone } from '#web/ui/tone.ts';
import { Expiry } from './expiry.tsx';
import { Landing } from './landing.tsx';
import { PauseTerms } from './pause-terms.tsx';
import { ResumeNotice } from './resume-notice.tsx';
import { ProposalLink } from '#web/shared/pausing/proposal-link.tsx';
import styles from './reconciler-line.module.css';

const STATES: Record<Pause['state'], { text: string; tone: Tone }> = {
  paused: { text: 'Paused', tone: 'warn' },
  requested: { text: 'Requested', tone: 'neutral' },
  confirmed: { text: 'Confirmed', tone: 'warn' },
  undone: { text: 'Undone', tone: 'bad' },
};
const RESUMING = { text: 'Resuming', tone: 'neutral' } as const;

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: SwitchView;
}

export function PauseLine(props: Props): ReactNode {
  const { view } = props;
  const { pause, threat, context = props.context } = view;
  if (!pause) return null;
  const { state, since, reason, until, undoneBy } = pause;
  const badge = pause.resuming ? RESUMING : STATES[state];
  return (
    <>
      <div className={styles.row}>
        <p>
          <Badge tone={badge.tone}>{badge.text}</Badge> {describePause(view, pause)}
          {since && ', '}
          {since && <Time value={since} />}
          {reason && <span className={styles.reason}>: “{reason}”</span>}
          {undoneBy && (
            <>
              {' · '}
              <Link to={objectUrl(context, undoneBy)}>
                Open {undoneBy.kind} {undoneBy.name}
              </Link>
            </>
          )}
        </p>
        {isInForce(view) && <PauseTerms {...props} pause={pause} />}
      </div>
      {isInForce(view) && threat && <p className={styles.warning}>{threat.message}</p>}
      {pause.proposals?.map((each) => (
        <p key={`${each.branch} ${each.url}`}>
          A fix is proposed in <ProposalLink {...each} />
        </p>
      ))}
      {isInForce(view) && pause.untilLanded && <Landing {...props} />}
      {isInForce(view) && until && <Expiry {...props} until={until} />}
      {isInForce(view) && until && <ResumeNotice {...props} until={until} />}
    </>
  );
}
