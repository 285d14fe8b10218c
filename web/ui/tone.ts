/** A verdict's colour. Each but `neutral` has a token of its name and a `-tint`. */
export type Tone = 'neutral' | 'good' | 'warn' | 'bad' | 'draft';
