import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { leavesIn, renderedAs } from '#core/drift/rendered.ts';
import { locate, pathAt } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { fromPointer, stepsToScalars, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { isSecret } from '#core/secrets/mask.ts';
import type { Origins, Span } from '#core/source/recipe.ts';
import { type Build, buildOf, type Checkout, checkoutOf, type Revision } from './build.ts';
import { MOST_RECONCILERS, shapeOfReconciler, sourceOfReconciler } from './find.ts';

/** Where a value is written. With none of these, that is not known. */
export interface Place {
  at?: { build: Build; checkout: Checkout; file: string; line: number; span?: Span };
  /** It is a field of a reconciler, and leads to no file. */
  reconciler?: { ref: ObjectRef; pointer: string };
  valuesKey?: string;
}

type PlaceOf = (pointer: string) => Promise<Place>;

/** A value that the source sets. */
export interface SetField extends Place {
  /** Of the value or, inside a list that has no keys, of that list. */
  path: FieldPath;
  /** From `path` to the value. */
  inside: string[];
}

export interface Traced {
  fields: SetField[];
  /** Why some places are not known. */
  warnings: string[];
}

async function originsOf(build: Build, rendered: JsonObject): Promise<Origins> {
  return (await build.origins())[build.objects.indexOf(rendered)] ?? new Map();
}

/** The places of the reconciler's own fields, by their pointers, where its source has the values that it has. */
async function placesInReconciler(
  { source }: Build,
  revision: Revision,
  depth: number,
): Promise<PlaceOf | undefined> {
  const { parent } = source;
  const above = await sourceOfReconciler(source);
  const build = above && (await buildOf(above, revision));
  const rendered = build && renderedAs(build.objects, parent.object);
  if (!build || !rendered) return undefined;
  const shape = await shapeOfReconciler(source);
  const placeOf = await placesIn(build, await originsOf(build, rendered), revision, depth + 1, []);
  return async (pointer) => {
    const steps = fromPointer(pointer);
    const path = pathAt(parent.object, shape, steps);
    const around = locate(rendered, shape, path)?.steps;
    const there = around && [...around, ...steps.slice(path.length)];
    const isSame = there && equal(valueAtSteps(rendered, there), valueAtSteps(parent.object, steps));
    return isSame ? placeOf(toPointer(there)) : {};
  };
}

/** The place of one line of a text, such as a patch. Only a literal block has its lines as they are in the file. */
async function lineInside(at: NonNullable<Place['at']>, innerLine: number): Promise<Place['at']> {
  const { checkout, file, line, span } = at;
  const bytes = await checkout.repository.filesAt(checkout.commit).read(file);
  if (!span || !bytes) return undefined;
  const written = new TextDecoder().decode(bytes).slice(span.start, span.end);
  if (written.startsWith('|')) return { ...at, line: line + innerLine, span: undefined };
  return written.includes('\n') ? undefined : { ...at, span: undefined };
}

async function placesIn(
  build: Build,
  origins: Origins,
  revision: Revision,
  depth: number,
  warnings: string[],
): Promise<PlaceOf> {
  const leadsOn = depth < MOST_RECONCILERS && [...origins.values()].some((origin) => 'reconciler' in origin);
  const inReconciler = leadsOn
    ? await placesInReconciler(build, revision, depth).catch((error: unknown) => {
        if (!isFailure(error)) throw error;
        const by = nameOf(build.source.parent.ref);
        return void warnings.push(
          `Some values are set in ${by}, whose own source was not read. ${error.message}`,
        );
      })
    : undefined;
  return async (pointer) => {
    const origin = origins.get(pointer);
    if (!origin) return {};
    const { valuesKey } = origin;
    if ('file' in origin) {
      const { repository, file, line, span } = origin;
      return {
        at: { build, checkout: checkoutOf(build.checkouts, repository), file, line, span },
        valuesKey,
      };
    }
    if (!('reconciler' in origin)) return { valuesKey };
    const above = (await inReconciler?.(origin.reconciler)) ?? {};
    const at = above.at && origin.innerLine ? await lineInside(above.at, origin.innerLine) : above.at;
    const own = { ref: build.source.parent.ref, pointer: origin.reconciler };
    return {
      at,
      reconciler: at ? undefined : (above.reconciler ?? own),
      valuesKey: valuesKey ?? above.valuesKey,
    };
  };
}

/** Each value that a build sets in the object, with where it is written. A trace that fails is a warning. */
export async function traceFields(
  build: Build,
  live: JsonObject,
  shape: Shape,
  revision: Revision,
): Promise<Traced> {
  const rendered = renderedAs(build.objects, live);
  const warnings: string[] = [];
  if (!rendered) return { fields: [], warnings };
  const origins = await originsOf(build, rendered).catch((error: unknown): Origins => {
    if (!isFailure(error)) throw error;
    warnings.push(`The lines that set the fields were not found. ${error.message}`);
    return new Map();
  });
  const placeOf = await placesIn(build, origins, revision, 1, warnings);
  const stored = (path: FieldPath): FieldPath =>
    isSecret(live) && path[0] === 'f:stringData' ? path.with(0, 'f:data') : path;
  const fields = leavesIn(manifestOf(rendered), shape).flatMap(({ path, steps, value }) =>
    stepsToScalars(value).map(async (inside) => ({
      path: stored(path),
      inside: inside.map(String),
      ...(await placeOf(toPointer([...steps, ...inside]))),
    })),
  );
  return { fields: await Promise.all(fields), warnings };
}
