import { useMemo } from 'react';
import { useParams } from 'react-router';
import type { ApplicationRef } from '#core/api/applications.ts';
import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { fromSegment, kindFromTypeName, namespaceFromSegment } from '#web/api/links.ts';

/** What the URL names. */
export interface Place {
  context: string;
  namespace?: string;
  kind?: KindRef;
  object?: ObjectRef;
  application?: ApplicationRef;
}

export function usePlace(): Place {
  const params = useParams();
  const { context = '', type, name, applicationType, applicationName } = params;
  const namespace = namespaceFromSegment(params.namespace);
  return useMemo(() => {
    const kind = type ? kindFromTypeName(fromSegment(type)) : undefined;
    const object = kind && name ? { ...kind, namespace, name: fromSegment(name) } : undefined;
    const application =
      applicationType && applicationName && namespace
        ? { ...kindFromTypeName(fromSegment(applicationType)), namespace, name: fromSegment(applicationName) }
        : undefined;
    return { context: fromSegment(context), namespace, kind, object, application };
  }, [context, namespace, type, name, applicationType, applicationName]);
}
