const MEBI = 1024 * 1024;

/**
 * Levels of maps and lists. Large CRDs reach about 25. The API server takes 10,000,
 * but the parser recurses, and a few times this limit overflows its stack.
 */
export const MAX_DEPTH = 256;
export const TOO_DEEP = `Maps and lists are nested deeper than the limit of ${MAX_DEPTH} levels.`;

/** What reading may cost. Each of these takes time or memory that the others do not measure. */
export interface Limits {
  /** In each text. The rest count for all the texts of one input together. */
  characters: number;
  /** Keys, values, maps and lists, with those that aliases stand for. */
  nodes: number;
  /** Line breaks and escapes. The parser joins a string from a piece for each. */
  pieces: number;
  /** The characters that aliases stand for. */
  aliased: number;
}

/** The cluster stores 1.5 MiB. A ConfigMap of 20,000 keys has 40,000 nodes, and a CRD of 800 kB has 17,000. */
export const OBJECT_LIMITS: Limits = {
  characters: 6 * MEBI,
  nodes: 150_000,
  pieces: 2_000_000,
  aliased: 4 * MEBI,
};

export const BUNDLE_LIMITS: Limits = { ...OBJECT_LIMITS, characters: 16 * MEBI, nodes: 500_000 };

/** A command has its process to itself, where a server shares its memory among requests. */
export const COMMAND_LIMITS: Limits = { ...BUNDLE_LIMITS, nodes: 5_000_000, pieces: 20_000_000 };

const EXCESS: Record<keyof Limits, (limit: number) => string> = {
  characters: (limit) => `The text is longer than the limit of ${limit / MEBI} MiB.`,
  nodes: (limit) =>
    `There are more keys and values than the limit of ${limit.toLocaleString('en')}, counting what aliases stand for.`,
  pieces: (limit) => `There are more lines and escapes than the limit of ${limit.toLocaleString('en')}.`,
  aliased: (limit) => `Aliases expand to more than the limit of ${limit / MEBI} MiB.`,
};

export const describeExcess = (limits: Limits, cost: keyof Limits): string => EXCESS[cost](limits[cost]);

/** What is left of the limits. The files of a bundle share one, or many small ones could cost any amount. */
export class Budget {
  readonly limits: Limits;
  readonly #left: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
    this.#left = { ...limits };
  }

  /** False once the limit is passed. */
  spend(cost: keyof Limits, amount: number): boolean {
    this.#left[cost] -= amount;
    return this.#left[cost] >= 0;
  }
}
