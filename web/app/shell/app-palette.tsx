import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { findKind } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { compareUrl, createUrl, freezeUrl, pageUrl } from '#web/api/links.ts';
import { needsToCreate, usePermission, usePermissions } from '#web/api/permission.ts';
import { rightsToFlip, useReconcilers } from '#web/api/pause.ts';
import { useContextInfo } from '#web/api/session.ts';
import { OBJECT_ACTIONS } from '#web/app/object/actions.ts';
import { type Page, pages } from '#web/app/pages.tsx';
import { Palette } from '#web/features/palette/palette.tsx';
import { mainFlip, pauseLabel, resumeLabel } from '#web/shared/pausing/labels.ts';
import type { Choice, SearchField } from '#web/ui/command-list.tsx';
import { toggleTheme } from '#web/ui/theme.ts';
import { showHelp } from './help-state.ts';
import { useContextChoices, useNamespaceChoices } from './place-choices.ts';
import type { Place } from '#web/app/place.ts';
import { commonKindsFirst } from './sections.ts';

const action = (label: string, choose: () => void): Choice => ({ id: `action:${label}`, label, choose });

/** Pause or Resume, in the words of the object's own button. */
function usePauseAction({ context, object }: Place): Choice | undefined {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const flip = mainFlip(useReconcilers(context, object).data?.switches ?? []);
  const rights = flip ? rightsToFlip(context, flip.views) : { context, needs: [] };
  const { refusal } = usePermission(rights.context, rights.needs);
  if (!flip || refusal) return undefined;
  const [label, search] = flip.paused
    ? [resumeLabel(flip.views), '?resume']
    : [pauseLabel(flip.main), '?pause'];
  return action(`${label}…`, () => void navigate({ pathname, search }, { replace: true }));
}

/** The palette, with the places and actions that the app has to offer. */
export function AppPalette({ place, field }: { place: Place; field: SearchField }): ReactNode {
  const { context, namespace, kind, object } = place;
  const { sandbox, readOnly } = useContextInfo(context);
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const resources = useDiscovery(context, { fresh: true }).data?.resources ?? [];
  const resource = kind && findKind(resources, kind);
  const creating = usePermission(context, resource ? needsToCreate(resource, namespace) : []);
  const offered = OBJECT_ACTIONS.flatMap(({ palette = [] }) => palette).flatMap(
    ({ id, label, appliesTo, needs }) =>
      object && resource && appliesTo(resource)
        ? { id, label: `${label} ${object.name}…`, need: needs(object) }
        : [],
  );
  const permissions = usePermissions(
    context,
    offered.map(({ need }) => need),
  );

  const pagesIn = (group: Page['palette']['group']): Choice[] =>
    pages
      .filter(([, { palette }]) => palette.group === group)
      .map(([name, { title, palette }]) =>
        action(palette.label ?? title, () => void navigate(pageUrl(context, name, namespace))),
      );
  const actions = [
    usePauseAction(place),
    resource?.verbs.includes('create') &&
      !creating.refusal &&
      action(
        `Create ${resource.kind} from YAML`,
        () => void navigate(createUrl(context, resource, namespace)),
      ),
    ...offered.map(
      ({ id, label }, index) =>
        !permissions[index]?.refusal &&
        action(label, () => void navigate(`${pathname}?${id}`, { replace: true })),
    ),
    object && action(`Compare ${object.name}`, () => void navigate(compareUrl(context, object))),
    namespace &&
      !readOnly &&
      action(`Freeze ${namespace}…`, () => void navigate(freezeUrl(context, namespace))),
    ...pagesIn('Actions'),
    action('Switch between light and dark theme', toggleTheme),
    action('Show keyboard shortcuts', () => showHelp({ shortcuts: true })),
    sandbox && action('Show the guide', () => showHelp({ guide: true })),
  ].filter((choice) => !!choice);

  const namespaces = useNamespaceChoices(place).choices;

  return (
    <Palette
      context={context}
      namespace={namespace}
      namespaces={namespaces.map(({ label }) => label)}
      resources={commonKindsFirst(resources)}
      currentKind={resource}
      groups={[
        { heading: 'Survey', choices: pagesIn('Survey') },
        { heading: 'Actions', choices: actions },
        { heading: 'Namespaces', choices: namespaces },
        { heading: 'Contexts', choices: useContextChoices(place) },
      ]}
      field={field}
    />
  );
}
