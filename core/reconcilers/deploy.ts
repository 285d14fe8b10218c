import type { JsonObject } from '#core/json/value.ts';

/** One past run of a reconciler, as the reconciler itself remembers it. */
export interface Deploy {
  /** Tells it from the reconciler's other runs, and never changes. */
  id: string;
  time: string;
  /** The times between which it wrote, where they are not `time`. */
  started?: string;
  ended?: string;
  /** A sentence. */
  summary: string;
  /** Its number, for a tool that rolls back by number. */
  revision?: number;
  commit?: string;
  user?: string;
  /** For a tool that keeps what it applied. It is costly, and gives the same every time. */
  readContents?: () => Promise<DeployContents>;
}

export interface DeployContents {
  objects: JsonObject[];
  /** The values that they were made from, and that may be secret. */
  secretValues: string[];
  /** A sentence on where they came from. */
  source: string;
}
