import { type ReactNode, useState } from 'react';
import { imagesOf } from '#core/actions/images.ts';
import { objectAt } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { call } from '#web/api/call.ts';
import { ImageField, isImage } from '#web/shared/actions/fields.tsx';
import { namesAmong } from '#web/shared/bulk/outcome-row.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { FormDialog, type FormProps } from './form-dialog.tsx';
import styles from './forms.module.css';
import { useEach } from './use-each.ts';

/** A field for each image in use, since containers that run one image seldom have one name. */
export function ImagesForm(props: FormProps): ReactNode {
  const { context, refs } = props;
  const data = useEach(refs, async (query, signal) => {
    const { yaml } = await call(context, 'GET /object', { query, signal });
    return imagesOf(objectAt(readYaml(yaml)));
  });
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const all = (data ?? []).map(({ ref, value = [], unread }) => ({ ref, containers: value, unread }));
  const images = [
    ...new Set(all.flatMap(({ containers }) => containers.map(({ image }) => image))),
  ].toSorted();
  const wanted = (image: string): string => typed.get(image)?.trim() ?? image;
  const isInvalid = (image: string): boolean => wanted(image) !== image && !isImage(wanted(image));
  const objects = all.flatMap(({ ref, containers }) => {
    const changed = containers.filter(({ image }) => wanted(image) !== image);
    const entries = changed.map(({ container, image }): [string, string] => [container, wanted(image)]);
    return changed.length > 0 ? [{ ...ref, change: { images: Object.fromEntries(entries) } }] : [];
  });
  const nameOf = namesAmong(refs);
  const usersOf = (image: string): string[] =>
    all
      .filter(({ containers }) => containers.some((each) => each.image === image))
      .map(({ ref }) => nameOf(ref));

  return (
    <FormDialog
      {...props}
      title="Set image"
      change={objects.length > 0 && !images.some(isInvalid) ? { objects } : undefined}
    >
      {!data && <LoadingState />}
      <Warnings
        of={all.flatMap(({ ref, unread }) => (unread ? `${describeRef(ref)} is left out. ${unread}` : []))}
      />
      {data && images.length === 0 && <Notice>No container was found in these objects.</Notice>}
      {images.map((image) => (
        <ImageField
          key={image}
          label={
            <>
              <code>{image}</code> <span className={styles.muted}>in {usersOf(image).join(', ')}</span>
            </>
          }
          value={typed.get(image) ?? image}
          isInvalid={isInvalid(image)}
          onChange={(value) => setTyped(new Map(typed).set(image, value))}
        />
      ))}
    </FormDialog>
  );
}
