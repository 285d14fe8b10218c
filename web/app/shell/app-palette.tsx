import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { findKind } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { applyUrl, bundlesUrl, createUrl, kindsUrl } from '#web/api/links.ts';
import { needsToCreate, usePermission } from '#web/api/permission.ts';
import { useContextInfo } from '#web/api/session.ts';
import { Palette } from '#web/features/palette/palette.tsx';
import type { Choice } from '#web/ui/command-list.tsx';
import { toggleTheme } from '#web/ui/theme.ts';
import { showHelp } from './help-state.ts';
import { useContextChoices, useNamespaceChoices } from './place-choices.ts';
import type { Place } from '#web/app/place.ts';
import { commonKindsFirst } from './sections.ts';
import { SURVEY_VIEWS } from '#web/app/survey-views.ts';

const action = (label: string, choose: () => void): Choice => ({ id: `action:${label}`, label, choose });

/** The palette, with the places and actions that the app has to offer. */
export function AppPalette({ place, onClose }: { place: Place; onClose: () => void }): ReactNode {
  const { context, namespace, kind, object } = place;
  const { sandbox } = useContextInfo(context);
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const resources = useDiscovery(context).data?.resources ?? [];
  const resource = kind && findKind(resources, kind);
  const creating = usePermission(context, resource ? needsToCreate(resource, namespace) : []);
  const deleting = usePermission(context, object ? [{ ...object, verb: 'delete' }] : []);

  const views = Object.values(SURVEY_VIEWS).map(({ title, urlOf }) =>
    action(title, () => void navigate(urlOf(context, namespace))),
  );
  const actions = [
    resource?.verbs.includes('create') &&
      !creating.refusal &&
      action(
        `Create ${resource.kind} from YAML`,
        () => void navigate(createUrl(context, resource, namespace)),
      ),
    object &&
      !deleting.refusal &&
      action(`Delete ${object.name}…`, () => void navigate(`${pathname}?delete`, { replace: true })),
    action('Apply manifests', () => void navigate(applyUrl(context, namespace))),
    action('Show bundles', () => void navigate(bundlesUrl(context, namespace))),
    action('Show all kinds', () => void navigate(kindsUrl(context, namespace))),
    action('Switch between light and dark theme', toggleTheme),
    action('Show keyboard shortcuts', () => showHelp({ shortcuts: true })),
    sandbox && action('Show the guide', () => showHelp({ guide: true })),
  ].filter((choice) => !!choice);

  return (
    <Palette
      context={context}
      namespace={namespace}
      resources={commonKindsFirst(resources)}
      currentKind={resource}
      groups={[
        { heading: 'Survey', choices: views },
        { heading: 'Actions', choices: actions },
        { heading: 'Namespaces', choices: useNamespaceChoices(place).choices },
        { heading: 'Contexts', choices: useContextChoices(place) },
      ]}
      onClose={onClose}
    />
  );
}
