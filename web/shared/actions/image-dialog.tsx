import { type ReactNode, useMemo, useState } from 'react';
import { imagesOf } from '#core/actions/images.ts';
import { objectAt } from '#core/json/value.ts';
import { readYaml } from '#core/yaml/read.ts';
import { useObject } from '#web/api/object.ts';
import { Notice } from '#web/ui/notice.tsx';
import { ActionForm, type ActionProps } from './action-form.tsx';
import { ImageField, isImage } from './fields.tsx';

/** Selects the tag, which is what usually changes. */
function focusTag(input: HTMLInputElement | null): void {
  input?.focus();
  input?.setSelectionRange(input.value.search(/(?<=:)[^:/]*$|$/), input.value.length);
}

export function ImageDialog(props: ActionProps): ReactNode {
  const { data, error } = useObject(props.context, props.objectRef);
  const yaml = data?.yaml;
  const containers = useMemo(() => (yaml ? imagesOf(objectAt(readYaml(yaml))) : undefined), [yaml]);
  const [typed, setTyped] = useState(new Map<string, string>());

  // Only what was typed is sent, so an image that someone else changes meanwhile stays theirs.
  const changed = (containers ?? []).flatMap(({ container, image }): [string, string][] => {
    const wanted = typed.get(container)?.trim() ?? image;
    return wanted === image ? [] : [[container, wanted]];
  });
  const invalid = changed.filter(([, image]) => !isImage(image)).map(([container]) => container);
  const change =
    changed.length > 0 && invalid.length === 0 ? { images: Object.fromEntries(changed) } : undefined;

  return (
    <ActionForm {...props} title="Set image" steps={[{ label: 'Review…', change }]} error={error}>
      {containers?.length === 0 ? (
        <Notice>This object has no containers.</Notice>
      ) : (
        containers?.map(({ container, image }, index) => (
          <ImageField
            key={index}
            ref={index === 0 ? focusTag : undefined}
            label={container}
            value={typed.get(container) ?? image}
            isInvalid={invalid.includes(container)}
            onChange={(value) => setTyped(new Map(typed).set(container, value))}
          />
        ))
      )}
    </ActionForm>
  );
}
