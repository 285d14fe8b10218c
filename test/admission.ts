import { createHash } from 'node:crypto';
import { fromPointer, valueAtSteps } from '#core/json/pointer.ts';

const CONTAINERS = '/spec/template/spec/containers';

/** Handlers for `webhooks.mutating` that act as common webhooks do. This one adds its container once. */
export function injectSidecar({ object }) {
  if (object.spec.template.spec.containers.some(({ name }) => name === 'sidecar')) return undefined;
  return { patch: [{ op: 'add', path: `${CONTAINERS}/-`, value: { name: 'sidecar', image: 'mesh:1' } }] };
}

export const pinImage = (image: string) => () => ({
  patch: [{ op: 'replace', path: `${CONTAINERS}/0/image`, value: image }],
  warnings: ['the image is pinned'],
});

function annotate(object, metadata: string, annotations: object) {
  const path = `${metadata}/annotations`;
  return {
    patch: [{ op: 'add', path, value: { ...valueAtSteps(object, fromPointer(path)), ...annotations } }],
  };
}

/** Sets an annotation in the metadata at this pointer, to a value that differs at each request. */
export const stamp =
  (metadata: string) =>
  ({ object, uid }) =>
    annotate(object, metadata, { stamp: uid });

/** Sets an annotation that follows the object's content, whatever was typed there. */
export function checksum({ object }) {
  const content = JSON.stringify([object.metadata.labels, object.spec, object.data]);
  return annotate(object, '/metadata', { checksum: createHash('sha256').update(content).digest('hex') });
}
