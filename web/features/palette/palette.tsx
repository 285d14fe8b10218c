import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { Resource } from '#core/api/discovery.ts';
import { groupOf } from '#core/object/identity.ts';
import { namesOfKind, pluralTitle } from '#core/object/kind-names.ts';
import { listUrl, openUrl, typeName } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { bestMatches } from '#core/text/best-matches.ts';
import { type Choice, type ChoiceGroup, CommandList } from '#web/ui/command-list.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import { useFound } from './use-found.ts';

interface PaletteProps {
  context: string;
  namespace?: string;
  /** The likeliest first. */
  resources: Resource[];
  currentKind?: Resource;
  groups: ChoiceGroup[];
  onClose: () => void;
}

const MOST_IN_A_GROUP = 6;
const MOST_OBJECTS = 50;

export function Palette({
  context,
  namespace,
  resources,
  currentKind,
  groups,
  onClose,
}: PaletteProps): ReactNode {
  const navigate = useNavigate();
  const [search, setSearch] = useState('');
  const listable = resources.filter(({ verbs }) => verbs.includes('list'));

  // "deploy/che" names a kind and an object. Any other text may name an object of the current kind, or of a common one.
  const [, type, name = search] = /^([^/]+)\/(.*)$/.exec(search) ?? [];
  const typedKind = type ? bestMatches(listable, type, namesOfKind)[0] : undefined;
  const kind = typedKind ?? currentKind;
  const list = useLiveList(kind && { context, namespace, apiVersion: kind.apiVersion, kind: kind.kind });
  const found = useFound(context, namespace, search);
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
  const choices = bestMatches([...listed, ...found.objects], name, (ref) => [ref.name]).map((ref) => ({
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
    <Dialog bare title="Command palette" onClose={onClose}>
      <CommandList
        label="Go to"
        placeholder="Go to a kind, an object or an action"
        search={search}
        onSearch={setSearch}
        groups={typedKind ? [objects, ...others] : mixed}
        onChosen={onClose}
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
    </Dialog>
  );
}
