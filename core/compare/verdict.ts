import { countOf } from '#core/words.ts';

interface Findings {
  /** How many fields differ, without the noise. */
  count: number;
  noise?: number;
  absent?: boolean;
  partial?: boolean;
}

/** "2 fields differ from Git". It says "Matches" only where everything was compared. */
export function verdictOf({ count, noise, absent, partial }: Findings, name: string): string {
  if (absent) return `This object is not in ${name}`;
  if (count > 0) return `${countOf(count, 'field')} ${count === 1 ? 'differs' : 'differ'} from ${name}`;
  if (partial) return `No difference from ${name} was found`;
  return noise ? `Only defaults and generated fields differ from ${name}` : `Matches ${name}`;
}
