import { isFailure } from '#core/api/failure.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, stringAt, withValue } from '#core/json/value.ts';
import { annotationOf, groupKindOf, labelOf, refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { instanceOf } from './build-environment.ts';
import { resourcesOf } from './resources.ts';

export const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
export const INSTANCE_LABELS = ['argocd.argoproj.io/instance', 'app.kubernetes.io/instance'] as const;

const UNMARKED_KIND = 'CustomResourceDefinition';

/** How this Argo CD marks the objects of an Application. */
export interface Tracking {
  annotates: boolean;
  label?: string;
  installation?: string;
}

/** Its settings tell, where they may be read. Their default changed with version 3, so one of the objects tells the rest. */
export async function readTracking(app: JsonObject, lookup: Lookup): Promise<Tracking> {
  const read = async (ref: ObjectRef | undefined): Promise<JsonObject> => {
    try {
      return ref ? await lookup.get(ref) : {};
    } catch (error) {
      if (isFailure(error, 'forbidden', 'not-found')) return {};
      throw error;
    }
  };
  const namespace = stringAt(app, 'status', 'controllerNamespace') ?? refOf(app).namespace;
  const [settings, sample] = await Promise.all([
    read({ apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'argocd-cm' }),
    read(resourcesOf(app)?.find(({ kind }) => kind !== UNMARKED_KIND && kind !== 'Secret')),
  ]);
  const label = INSTANCE_LABELS.find((key) => labelOf(sample, key) === instanceOf(app));
  const method =
    stringAt(settings, 'data', 'application.resourceTrackingMethod') ||
    (label && !annotationOf(sample, TRACKING_ID) ? 'label' : 'annotation');
  const key = stringAt(settings, 'data', 'application.instanceLabelKey') || label || INSTANCE_LABELS[1];
  return {
    annotates: method.includes('annotation'),
    label: method.includes('label') ? key : undefined,
    installation:
      stringAt(settings, 'data', 'installationID') ??
      annotationOf(sample, 'argocd.argoproj.io/installation-id'),
  };
}

export function withTracking(
  object: JsonObject,
  app: JsonObject,
  { annotates, label, installation }: Tracking,
): JsonObject {
  const { kind, name, namespace = stringAt(app, 'spec', 'destination', 'namespace') ?? '' } = refOf(object);
  if (kind === UNMARKED_KIND) return object;
  const instance = instanceOf(app);
  const labelled = label ? withValue(object, ['metadata', 'labels', label], instance.slice(0, 63)) : object;
  if (!annotates) return labelled;
  const tracked = withValue(
    labelled,
    ['metadata', 'annotations', TRACKING_ID],
    `${instance}:${groupKindOf(object)}:${namespace}/${name}`,
  );
  return withValue(tracked, ['metadata', 'annotations', 'argocd.argoproj.io/installation-id'], installation);
}
