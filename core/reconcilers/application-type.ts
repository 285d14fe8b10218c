import type { Run, Standing } from '#core/api/applications.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Lookup } from './parent.ts';

/** What makes the reconcilers of a type applications, each with a row in the list and a page. */
export interface ApplicationType {
  /** What it says of itself. A state is needed only where the health rules for any object do not tell it. */
  standing: (application: JsonObject) => Partial<Standing>;
  /** The namespace that it is told to deploy into, which counts even before it has a member there. */
  destination?: (application: JsonObject) => string | undefined;
  /** The object that fetches for it. Its `trigger` asks that to run too. */
  fetcher?: (application: JsonObject) => ObjectRef;
  /** Another application that it deploys through, which is then not listed beside it. */
  makes?: (application: JsonObject) => ObjectRef;
  /** For an `objectless` type: an object that stands for each. Its uid and resourceVersion change when it does. */
  list?: (where: { namespace?: string; name?: string }, lookup: Lookup) => Promise<JsonObject[]>;
  /** Where `members` gives nothing. It is costly, and is asked once for each version of the application. */
  readContents?: (application: JsonObject, lookup: Lookup) => Promise<Contents>;
  trigger?: Trigger;
}

export interface Contents {
  members: ObjectRef[];
  /** What only the contents tell. */
  standing?: Partial<Standing>;
}

/** How to ask an application to run now. */
export interface Trigger {
  annotation: string;
  value: (application: JsonObject, now: string) => string;
  /** Whether the controller has yet to answer the last request, whoever made it. */
  isPending: (application: JsonObject) => boolean;
  outlook: (application: JsonObject) => Pick<Run, 'effect' | 'applies'>;
  /** The switches that do not keep it from answering. */
  despite?: string[];
}
