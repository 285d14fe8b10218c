import type { NextStep } from '#core/api/health.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { createUrl, objectUrl, openUrl } from '#web/api/links.ts';

/** The editor names a list's item by its key. Only a container's is known, so the path ends before any other. */
function fieldOf(pointer: string, container?: string): string {
  let field = '';
  for (const key of fromPointer(pointer)) {
    if (!/^\d+$/.test(key)) field += field ? `.${key}` : key;
    else if (container && /containers$/i.test(field)) field += `[${container}]`;
    else break;
  }
  return field;
}

/** What to call a problem's next step, and where it is taken. */
export function linkOfStep(context: string, step: NextStep): { label: string; to: string } {
  const { object } = step;
  switch (step.type) {
    case 'logs': {
      const search = [
        step.container && `container=${encodeURIComponent(step.container)}`,
        step.previous && 'previous',
      ].filter(Boolean);
      const query = search.length > 0 ? `?${search.join('&')}` : '';
      return { label: 'Logs', to: objectUrl(context, object, 'logs') + query };
    }
    case 'rollback':
      return { label: 'Roll back…', to: `${openUrl(context, object)}?rollback` };
    case 'scheduling':
      return { label: 'Why?', to: objectUrl(context, object, 'scheduling') };
    case 'events':
      return { label: 'Events', to: objectUrl(context, object, 'events') };
    case 'fight':
      return {
        label: 'End it…',
        to: `${objectUrl(context, object)}?field=${encodeURIComponent(step.field)}`,
      };
    case 'open':
      return step.missing
        ? { label: `Create ${object.kind}…`, to: createUrl(context, object, object.namespace, object.name) }
        : { label: `Open ${object.kind}`, to: openUrl(context, object) };
    case 'edit': {
      const field = encodeURIComponent(fieldOf(step.pointer, step.container));
      return { label: `Edit ${step.field}`, to: `${objectUrl(context, object)}?field=${field}` };
    }
  }
}
