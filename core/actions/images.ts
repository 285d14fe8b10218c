import type { Revision } from '#core/api/actions.ts';
import { Failure } from '#core/api/failure.ts';
import { valueAtSteps } from '#core/json/pointer.ts';
import { isObject, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { listOf } from '#core/words.ts';

function containersIn(object: JsonObject): JsonObject[] {
  return podSpecsIn(object)
    .map((steps) => valueAtSteps(object, steps))
    .flatMap((spec) => [...listAt(spec, 'containers'), ...listAt(spec, 'initContainers')])
    .filter(isObject);
}

/** The images of an object or of a Pod template, init containers last. */
export function imagesOf(object: JsonObject): Revision['images'] {
  return containersIn(object).map((container) => ({
    container: stringAt(container, 'name') ?? '',
    image: stringAt(container, 'image') ?? '',
  }));
}

/** The manifest with new images, by container name. Unlike a merge, a mistyped name adds no container. */
export function withImages(manifest: JsonObject, images: Record<string, string>): JsonObject {
  const copy = structuredClone(manifest);
  const containers = containersIn(copy);
  for (const [name, image] of Object.entries(images)) {
    const named = containers.filter((container) => container.name === name);
    if (named.length === 0) {
      const known = listOf(imagesOf(manifest).map(({ container }) => container)) || 'none';
      throw new Failure('invalid', `${nameOf(refOf(manifest))} has no container ${name}. It has ${known}.`);
    }
    for (const container of named) container.image = image;
  }
  return copy;
}
