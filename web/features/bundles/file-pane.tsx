import { fromEvent } from 'file-selector';
import { type ChangeEvent, type DragEvent, type ReactNode, useCallback, useRef, useState } from 'react';
import type { BundleFile } from '#core/api/bundle.ts';
import type { Problem } from '#core/api/failure.ts';
import { decodeFile, isManifestFile, MAX_BUNDLE_BYTES, TOO_LARGE } from '#core/bundle/files.ts';
import { listOf } from '#core/words.ts';
import { useSchemas } from '#web/api/schema.ts';
import { Button } from '#web/ui/button.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import type { YamlEditorHandle } from '#web/ui/monaco/yaml-editor.tsx';
import { Select } from '#web/ui/select.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toastFailure } from '#web/ui/toast.tsx';
import styles from './bundles.module.css';
import { BLANK, type OpenFile } from './use-bundle-draft.ts';

const YamlEditor = lazyWhenIdle(
  async () => (await import('#web/ui/monaco/yaml-editor.tsx')).YamlEditor,
  <LoadingState label="Loading the editor…" />,
);

export interface Place {
  file: string;
  line?: number;
}

interface Props {
  context: string;
  files: OpenFile[];
  shown?: Place;
  problems?: Problem[];
  onChange: (files: OpenFile[]) => void;
  onShow: (place: Place) => void;
}

async function readChosen(event: DragEvent | ChangeEvent): Promise<BundleFile[]> {
  const chosen = (await fromEvent(event)) as (File & { path: string })[];
  const named = chosen.map((file) => ({ file, name: file.path.replace(/^\.?\//, '') }));
  // A file that was chosen by itself is read whatever it is called.
  const wanted = named
    .filter(({ name }) => !name.includes('/') || isManifestFile(name))
    .toSorted((a, b) => a.name.localeCompare(b.name));
  if (wanted.length === 0) throw new Error('There is no .yaml, .yml or .json file there.');
  if (wanted.reduce((sum, { file }) => sum + file.size, 0) > MAX_BUNDLE_BYTES) throw new Error(TOO_LARGE);
  return Promise.all(
    wanted.map(async ({ file, name }) => decodeFile(name, new Uint8Array(await file.arrayBuffer()))),
  );
}

/** One file at a time, so that a bundle of many megabytes stays quick. */
export function FilePane({ context, files, shown, problems, onChange, onShow }: Props): ReactNode {
  const schemaFor = useSchemas(context);
  const filePicker = useRef<HTMLInputElement>(null);
  const folderPicker = useRef<HTMLInputElement>(null);
  const file = files.find(({ name }) => name === shown?.file) ?? files[0];
  const goToShown = useCallback(
    (editor: YamlEditorHandle | null) => {
      if (shown?.line) editor?.goToLine(shown.line);
    },
    [shown],
  );

  const [proposed, setProposed] = useState<OpenFile[]>();
  const lostBy = (next: OpenFile[]): string[] =>
    files
      .filter((each) => each.edited && each.text.trim() !== '' && !next.includes(each))
      .map(({ name }) => name);
  const replace = (next: OpenFile[]): void => (lostBy(next).length > 0 ? setProposed(next) : onChange(next));

  function add(event: DragEvent | ChangeEvent): void {
    readChosen(event).then((added) => {
      const kept = files.filter(({ name, text }) => text !== '' && !added.some((each) => each.name === name));
      replace([...kept, ...added]);
      onShow({ file: added[0]?.name ?? '' });
    }, toastFailure);
  }

  function onDrop(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    add(event);
  }

  const pick = (input: HTMLInputElement | null): void => {
    // Choosing the same file again must read it again.
    if (input) input.value = '';
    input?.click();
  };

  return (
    <div className={styles.files} onDropCapture={onDrop} onDragOver={(event) => event.preventDefault()}>
      <div className={styles.bar}>
        <Select
          label="File"
          value={file?.name ?? ''}
          options={files.map(({ name }) => ({ value: name, label: name }))}
          onChange={(name) => onShow({ file: name })}
        />
        <span className={styles.quiet}>
          {files.length > 1 ? `${files.length} files` : 'Paste here, or drop files or a folder'}
        </span>
        <Button onClick={() => pick(filePicker.current)}>Add files</Button>
        <Button onClick={() => pick(folderPicker.current)}>Add a folder</Button>
        {files.length > 1 && (
          <Button onClick={() => replace(files.filter((each) => each !== file))}>Remove file</Button>
        )}
        <Button onClick={() => replace(BLANK.files)}>Clear</Button>
        <input ref={filePicker} type="file" aria-label="Files" hidden multiple onChange={add} />
        <input
          ref={folderPicker}
          type="file"
          aria-label="Folder"
          hidden
          {...{ webkitdirectory: '' }}
          onChange={add}
        />
      </div>
      <YamlEditor
        key={file?.name}
        ref={goToShown}
        label="Manifests"
        value={file?.text ?? ''}
        onChange={(text) =>
          onChange(files.map((each) => (each === file ? { ...each, text, edited: true } : each)))
        }
        problems={problems?.filter((problem) => problem.file === file?.name)}
        schemaFor={schemaFor}
      />
      {proposed && (
        <ConfirmDialog
          title="Discard what you typed?"
          risky="Discard"
          onClose={() => setProposed(undefined)}
          onConfirm={() => {
            onChange(proposed);
            setProposed(undefined);
          }}
        >
          What you typed in {listOf(lostBy(proposed))} is saved nowhere else.
        </ConfirmDialog>
      )}
    </div>
  );
}
