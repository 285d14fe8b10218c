import { equal, type Json, type JsonObject } from '#core/json/value.ts';
import type { Origin } from './recipe.ts';
import type { Written } from './written.ts';

interface Shadow {
  key: string;
  written: Written;
  /** A patch's merge key. It finds an item, and sets the key only if there was none. */
  finds: boolean;
}

const PREFIX = 'kadastre-shadow-';

export const shadowKey = (key: string): string => PREFIX + key;

/** A generated name ends in a hash of the content, which marks change. */
export const withoutHash = (name: string): string => name.replaceAll(/-[245-9bcdfghkmt]{10}\b/g, '');

/** A name may have gained a prefix, a suffix or a hash, and a variable may have been filled in. */
function leadsTo({ key, written: { value } }: Shadow, rendered: Json): boolean {
  if (typeof value !== 'string' || typeof rendered !== 'string') return equal(value, rendered);
  return value === rendered || value.includes('${') || (/name$/i.test(key) && rendered.includes(value));
}

/**
 * What selects or joins, such as a name or a merge key, must keep its value. It gets a shadow instead: a new field
 * beside it, which is merged, replaced and deleted along with it, and tells where it was written.
 */
export class Shadows {
  readonly #shadows = new Map<Json, Shadow>();

  get size(): number {
    return this.#shadows.size;
  }

  /** The field to put beside `key`. */
  add(key: string, written: Written, finds = false): [key: string, value: string] {
    const id = `shadow${this.#shadows.size}`;
    this.#shadows.set(id, { key, written, finds });
    return [shadowKey(finds ? id : key), id];
  }

  /** What was last written to this key of a rendered map. */
  #of(map: JsonObject, key: string): Shadow | undefined {
    const setter = this.#shadows.get(map[shadowKey(key)] ?? null);
    if (setter) return setter;
    const finders = Object.entries(map)
      .flatMap(([name, id]) => (name.startsWith(PREFIX) && this.#shadows.get(id)) || [])
      .filter((shadow) => shadow.finds && shadow.key === key);
    return finders.length === 1 ? finders[0] : undefined;
  }

  originOf(map: JsonObject, key: string, rendered: Json): Origin | undefined {
    const shadow = this.#of(map, key);
    return shadow && leadsTo(shadow, rendered) ? shadow.written.origin : undefined;
  }
}
