import { useQuery } from '@tanstack/react-query';
import pMap from 'p-map';
import { type ReactNode, useId, useState } from 'react';
import { imagesOf } from '#core/actions/images.ts';
import type { Revision } from '#core/api/actions.ts';
import type { Selected } from '#core/api/bulk.ts';
import { objectAt } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { call } from '#web/api/call.ts';
import { namesAmong } from '#web/shared/bulk/outcome-row.tsx';
import { Input } from '#web/ui/input.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { FormDialog, type FormProps } from './form-dialog.tsx';
import styles from './forms.module.css';

/** Fewer than a browser's six connections, so that the page stays responsive. */
const concurrency = 4;

interface Read {
  ref: Selected;
  containers: Revision['images'];
  unread?: string;
}

async function read(context: string, ref: Selected, signal: AbortSignal): Promise<Read> {
  try {
    const { yaml } = await call(context, 'GET /object', { query: ref, signal });
    return { ref, containers: imagesOf(objectAt(readYaml(yaml))) };
  } catch (error) {
    return { ref, containers: [], unread: `${describeRef(ref)} is left out. ${(error as Error).message}` };
  }
}

/** A field for each image in use, since containers that run one image seldom have one name. */
export function ImagesForm(props: FormProps): ReactNode {
  const { context, refs } = props;
  const { data } = useQuery({
    queryKey: ['selection-images', useId()],
    queryFn: ({ signal }) => pMap(refs, (ref) => read(context, ref, signal), { concurrency, signal }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const all = data ?? [];
  const images = [
    ...new Set(all.flatMap(({ containers }) => containers.map(({ image }) => image))),
  ].toSorted();
  const wanted = (image: string): string => typed.get(image)?.trim() ?? image;
  const isInvalid = (image: string): boolean => wanted(image) !== image && !/^\S+$/.test(wanted(image));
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
      <Warnings of={all.flatMap(({ unread }) => unread ?? [])} />
      {data && images.length === 0 && <Notice>No container was found in these objects.</Notice>}
      {images.map((image) => (
        <label key={image} className={styles.field}>
          <span>
            <code>{image}</code> <span className={styles.muted}>in {usersOf(image).join(', ')}</span>
          </span>
          <Input
            value={typed.get(image) ?? image}
            aria-invalid={isInvalid(image)}
            onChange={(event) => setTyped(new Map(typed).set(image, event.target.value))}
          />
          {isInvalid(image) && <span className={styles.muted}>Type an image, with no spaces.</span>}
        </label>
      ))}
    </FormDialog>
  );
}
