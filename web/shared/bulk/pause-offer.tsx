import { type ReactNode, useState } from 'react';
import type { Outcome } from '#core/api/bulk.ts';
import type { PauseRequest } from '#core/api/pause.ts';
import { pauseOffers } from '#core/bulk/pause-offers.ts';
import { describeSwitch } from '#core/pause/words.ts';
import { countOf } from '#core/words.ts';
import { reachesFurther } from '#web/shared/pausing/labels.ts';
import { type Terms, TermsFields } from '#web/shared/pausing/terms.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { Select } from '#web/ui/select.tsx';
import styles from './bulk.module.css';

interface Offer {
  /** Completes "Pause …". */
  subject: string;
  isHarmful: boolean;
  /** For an object, by `describeRef`. Undefined if it needs no pause. */
  requestFor: (name: string) => PauseRequest | undefined;
  form: ReactNode;
}

const distinct = (texts: (string | undefined)[]): string[] =>
  [...new Set(texts)].filter((text) => text !== undefined);

/** The pause that would keep these previewed changes from being reverted, if there is one. */
export function usePauseOffer(previews: Outcome[]): Offer | undefined {
  const [terms, setTerms] = useState<Terms>({});
  const [choice, choose] = useState(0);
  const [withParents, setWithParents] = useState(true);
  const offers = pauseOffers(previews);
  const offer = offers[choice] ?? offers[0];
  if (!offer) return undefined;

  const { subject, pauses, switches } = offer;
  const harms = distinct(pauses.map(({ harm }) => harm));
  const remedies = distinct(
    pauses.map(
      ({ threat }) => threat?.remedy && `${threat.remedy.subject}, which covers ${threat.remedy.reach}`,
    ),
  );
  return {
    subject,
    isHarmful: harms.length > 0,
    requestFor(name) {
      const view = switches.get(name);
      const withParent = withParents && !!view?.threat?.remedy;
      return view && { ...terms, switch: view.id, confirm: !!view.harm, withParent };
    },
    form: (
      <div className={styles.offer}>
        <p>A pause keeps the change to {countOf(switches.size, 'object')} from being reverted.</p>
        {offers.length > 1 && (
          <Select
            label="What to pause"
            value={String(offers.indexOf(offer))}
            options={offers.map((each, index) => ({ value: String(index), label: `Pause ${each.subject}` }))}
            onChange={(value) => choose(Number(value))}
          />
        )}
        {distinct(pauses.filter(reachesFurther).map(describeSwitch)).map((text) => (
          <p key={text} className={styles.muted}>
            {text}
          </p>
        ))}
        {harms.map((harm) => (
          <Notice key={harm} tone="bad">
            {harm}
          </Notice>
        ))}
        <Warnings of={distinct(pauses.map(({ threat }) => threat?.message))} />
        {remedies.length > 0 && (
          <Checkbox checked={withParents} onChange={setWithParents}>
            Also pause {remedies.join(', and ')}
          </Checkbox>
        )}
        <TermsFields terms={terms} onChange={setTerms} />
      </div>
    ),
  };
}
