import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Resource } from '#core/api/discovery.ts';
import { groupOf } from '#core/object/identity.ts';
import { namesOfKind, pluralTitle } from '#core/object/kind-names.ts';
import { listUrl, openUrl, typeName } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { bestMatches } from '#core/text/best-matches.ts';
import { type Choice, type ChoiceGroup, CommandList, type SearchField } from '#web/ui/command-list.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import { readSearch } from './read-search.ts';
import { useFound } from './use-found.ts';

interface PaletteProps {
  context: string;
  namespace?: string;
  namespaces: string[];
  /** The likeliest first. */
  resources: Resource[];
  currentKind?: Resource;
  groups: ChoiceGroup[];
  field: SearchField;
}

const MOST_IN_A_GROUP = 6;
const MOST_OBJECTS = 50;

export function Palette({
  context,
  namespace: chosen,
  namespaces,
  resources,
  currentKind,
  groups,
  field,
}: PaletteProps): ReactNode {
  const navigate = useNavigate();
  const { search } = field;
  const listable = resources.filter(({ verbs }) => verbs.includes('list'));

  const { kind: typedKind, namespace: typedNamespace, name } = readSearch(search, listable, namespaces);
  const namespace = typedNamespace ?? chosen;
  const kind = typedKind ?? currentKind;
  const list = useLiveList(kind && { context, namespace, apiVersion: kind.apiVersion, kind: kind.kind });
  const found = useFound(context, namespace, typedKind ? '' : name);
  const inScope = found.objects.filter((ref) => !typedNamespace || ref.namespace === typedNamespace);
  const listed = kind
    ? bestMatches(list.rows, name, (row) => [row.name])
        .slice(0, MOST_OBJECTS)
        .map((row) => ({
          apiVersion: kind.apiVersion,
          kind: kind.kind,
          namespace: row.namespace,
          name: row.name,
        }))
    : [];
  const choices = bestMatches([...listed, ...inScope], name, (ref) => [ref.name]).map((ref) => ({
    id: `object:${openUrl(context, ref)}`,
    label: ref.name,
    detail: [ref.kind, ref.namespace].filter(Boolean).join(' · '),
    choose: () => void navigate(openUrl(context, ref)),
  }));
  const objects: ChoiceGroup = {
    heading: kind && (typedKind || !search) ? pluralTitle(kind) : 'Objects',
    choices: [...new Map(choices.map((choice) => [choice.id, choice])).values()],
  };
  const choiceOfKind = (resource: Resource): Choice => ({
    id: `kind:${typeName(resource)}`,
    label: pluralTitle(resource),
    detail: [...resource.shortNames, groupOf(resource.apiVersion)].filter(Boolean).join(' · '),
    choose: () => void navigate(listUrl(context, resource, namespace)),
  });
  const kinds = { heading: 'Kinds', choices: bestMatches(listable, search, namesOfKind).map(choiceOfKind) };
  const others = groups.map((group) => ({
    ...group,
    choices: bestMatches(group.choices, search, ({ label }) => [label]),
  }));

  // The group with the best match leads, so that Enter on "shop" opens shop and not workshops.
  const kindNames = listable.flatMap(namesOfKind);
  const namesIn = (group: ChoiceGroup): string[] =>
    group === kinds ? kindNames : group.choices.map(({ label }) => label);
  const mixed = bestMatches(
    search ? [kinds, ...others, objects] : [kinds, objects, ...others],
    search,
    namesIn,
  ).map((group) => ({
    ...group,
    choices: group.choices.slice(0, search && group === objects ? MOST_OBJECTS : MOST_IN_A_GROUP),
  }));

  return (
    <CommandList
      {...field}
      groups={typedKind || typedNamespace ? [objects, ...others] : mixed}
      searching={found.searching || (!!typedKind && list.state === 'loading')}
      footer={
        (typedKind && list.error?.message) ??
        (found.reach ? (
          <>
            {found.reach} For any other kind, type as in <code>secret/name</code>.
          </>
        ) : (
          <>
            <Kbd>↑</Kbd> <Kbd>↓</Kbd> to move, <Kbd>↵</Kbd> to open. For an object of any kind, type as in{' '}
            <code>deploy/name</code>.
          </>
        ))
      }
    />
  );
}
