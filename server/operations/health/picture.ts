import type { Failure } from '#core/api/failure.ts';
import type { Unread } from '#core/api/survey.ts';
import { destinationsOf } from '#core/applications/destinations.ts';
import { digestOf } from '#core/health/digest.ts';
import { Families } from '#core/health/family.ts';
import { EXPLAINING, type Warning } from '#core/health/health.ts';
import { type Findings, findProblems } from '#core/health/problems.ts';
import { dig, type JsonObject, stringAt } from '#core/json/value.ts';
import { eventOf } from '#core/object/event.ts';
import { groupOf, refOf, uidOf } from '#core/object/identity.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { isCustom, type Kind, WARNINGS } from './kinds.ts';
import { type Shelf, Source } from './source.ts';

/** Whether an application lives elsewhere, and deploys into this namespace. */
function visits(application: JsonObject, namespace: string): boolean {
  const ref = refOf(application);
  const type = reconcilerTypeOf(ref);
  return ref.namespace !== namespace && !!type && destinationsOf(type, application).includes(namespace);
}

/** What is known of the health of a namespace or a cluster, and what could not be read. It holds no whole object. */
export class Picture {
  /** The APIs that did not say which kinds they have. */
  undiscovered: Unread[] = [];
  readonly #sources = new Map<string, Source>();
  readonly #families = new Families();
  /** By the event's uid. */
  readonly #warnings = new Map<string, Warning & { about: string }>();
  readonly #changed: () => void;

  constructor(changed: () => void = () => {}) {
    this.#changed = changed;
  }

  sourceOf(kind: Kind): Source {
    const key = `${kind.apiVersion}/${kind.kind}/${kind.deployingInto}`;
    const source = this.#sources.get(key) ?? new Source(kind, this.#shelfFor(kind), this.#changed);
    this.#sources.set(key, source);
    return source;
  }

  /** Forgets, and gives, the custom kinds that are no longer served. */
  forgetAllBut(served: Source[]): Source[] {
    const gone = [...this.#sources].filter(([, source]) => isCustom(source.kind) && !served.includes(source));
    for (const [key, source] of gone) {
      source.clear();
      this.#sources.delete(key);
    }
    return gone.map(([, source]) => source);
  }

  /** Why nothing at all could be read, if that is so. */
  totalFailure(): Failure | undefined {
    const sources = [...this.#sources.values()];
    return sources.every(({ failure }) => failure) ? sources[0]?.failure : undefined;
  }

  findings(now: number, loading = false): Findings {
    const warnings = new Map<string, Warning[]>();
    for (const warning of this.#warnings.values())
      warnings.set(warning.about, [...(warnings.get(warning.about) ?? []), warning]);
    return findProblems(this.#families, warnings, now, loading);
  }

  unread(): Unread[] {
    const failed = [...this.#sources.values()].flatMap((source) => {
      const { apiVersion, kind, deployingInto } = source.kind;
      const { failure } = source;
      // The user of one namespace has read all of it.
      if (!failure || (deployingInto && failure.code === 'forbidden')) return [];
      const name = groupOf(apiVersion).includes('.') ? `${kind}.${groupOf(apiVersion)}` : kind;
      const what = deployingInto ? `${name} outside ${deployingInto}` : name;
      return [{ what, forbidden: failure.code === 'forbidden', message: failure.message }];
    });
    return [...failed, ...this.undiscovered];
  }

  #shelfFor(kind: Kind): Shelf {
    if (kind === WARNINGS) {
      return {
        put: (event) => {
          const { uid, reason, message, lastSeen } = eventOf(event);
          if (!EXPLAINING.has(reason)) return false;
          this.#warnings.set(uid, {
            reason,
            message,
            lastSeen,
            about: stringAt(event, 'involvedObject', 'uid') ?? '',
          });
          return true;
        },
        delete: (uid) => this.#warnings.delete(uid),
      };
    }
    return {
      put: (object) => {
        if (kind.metadataOnly && !dig(object, 'metadata', 'deletionTimestamp')) return false;
        if (kind.deployingInto && !visits(object, kind.deployingInto)) {
          // It may have until now. One that lives here is another source's to keep.
          if (refOf(object).namespace !== kind.deployingInto) this.#families.delete(uidOf(object));
          return false;
        }
        this.#families.put(digestOf(object));
        return true;
      },
      delete: (uid) => this.#families.delete(uid),
    };
  }
}
