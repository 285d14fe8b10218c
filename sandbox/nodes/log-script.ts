import { type Json, numberAt, stringAt } from '#core/json/value.ts';

/** An annotation on a Pod: how many lines a second each of its containers writes. */
export const LOG_RATE = 'kadastre/log-rate';
const RATES = { usual: 1, highest: 10_000 };

const paint = (colour: number, text: string): string => `\x1b[${colour}m${text}\x1b[0m`;
const [INFO, WARN, ERROR] = [paint(32, 'INFO '), paint(33, 'WARN '), paint(31, 'ERROR')];

const OPENING = ['[simulated] No container runs in the sandbox, so this log is made up.', 'Starting'];
const REQUESTS = [
  'GET /cart',
  'GET /products?q=café',
  'POST /orders',
  'GET /healthz',
  'GET /products?q=crème',
];

function lastWords(end: Json): string[] {
  // The kernel gives a program no time to say that it was killed.
  if (stringAt(end, 'reason') === 'OOMKilled')
    return [71, 88, 99].map((share) => `${WARN} loading the catalogue: heap at ${share}% of the limit`);
  if (numberAt(end, 'exitCode') === 0) return [`${INFO} done`];
  return [`${ERROR} cannot read the configuration`, 'fatal: this image is made to crash'];
}

function request(number: number, seed: number): string {
  const dice = Math.imul(number + seed, 0x9e3779b1) >>> 8;
  const what = `#${number} ${REQUESTS[dice % REQUESTS.length]}`;
  if (dice % 41 === 0) return `${ERROR} ${what} 502 the upstream closed the connection`;
  if (dice % 13 === 0) return `${WARN} ${what} 200 ${900 + (dice % 700)}ms slow`;
  return `${INFO} ${what} 200 ${2 + (dice % 60)}ms`;
}

/** The made-up log of one run of a container. A line follows from its index alone, so every read gives the same. */
export class LogScript {
  readonly #seed: number;
  readonly #rate: number;
  readonly #start: number;
  readonly #end: number;
  readonly #lastWords: string[];
  /** The index of the first of the last words. */
  readonly #ending: number;

  /** `run` is a container's `running` or `terminated` state. */
  constructor(name: string, run: Json, rate: string | undefined) {
    const finishedAt = stringAt(run, 'finishedAt');
    this.#seed = Buffer.from(name).reduce((sum, byte) => (sum * 31 + byte) % 9973, 0);
    this.#rate = Number(rate) > 0 ? Math.min(Number(rate), RATES.highest) : RATES.usual;
    this.#start = Date.parse(stringAt(run, 'startedAt') ?? '') || 0;
    this.#end = finishedAt ? Date.parse(finishedAt) : Infinity;
    this.#lastWords = finishedAt ? lastWords(run) : [];
    this.#ending = this.#requestsBefore(this.#end);
  }

  get ended(): boolean {
    return this.#end < Infinity;
  }

  /** How many lines have been written by now. */
  get length(): number {
    return this.ended ? this.#ending + this.#lastWords.length : this.countBefore(Date.now());
  }

  countBefore(time: number): number {
    if (time > this.#end) return this.length;
    return time <= this.#start ? 0 : this.#requestsBefore(time);
  }

  line(index: number, timestamps: boolean): string {
    const number = index - OPENING.length;
    const text = OPENING[index] ?? this.#lastWords[index - this.#ending] ?? request(number + 1, this.#seed);
    if (!timestamps) return `${text}\n`;
    // Above 1,000 lines a second, several share a timestamp.
    const time = Math.min(this.#end, this.#start + Math.floor((Math.max(0, number) * 1000) / this.#rate));
    return `${new Date(time).toISOString().slice(0, -1)}${String(this.#seed).padStart(6, '0')}Z ${text}\n`;
  }

  #requestsBefore(time: number): number {
    return OPENING.length + Math.ceil((Math.max(0, time - this.#start) * this.#rate) / 1000);
  }
}
