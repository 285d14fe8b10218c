import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'react-router';
import type { ObjectView } from '#core/api/object.ts';
import { fieldFromSearch } from '#web/api/links.ts';
import { YamlEditor } from '#web/ui/monaco/yaml-editor.tsx';
import styles from './manifest.module.css';
import { GoToField } from './owners/go-to-field.tsx';
import { OwnersGutter } from './owners/owners-gutter.tsx';
import { useMarks } from './owners/use-marks.ts';

interface Props {
  status: ObjectView;
  highlighted?: string;
}

function StatusText({ status, ...gutter }: Props): ReactNode {
  const marks = useMarks(status.yaml, status);
  return (
    <div className={styles.status}>
      <YamlEditor
        label="Status"
        value={status.yaml}
        readOnly
        gutter={
          <>
            <OwnersGutter marks={marks} {...gutter} />
            <GoToField marks={marks} />
          </>
        }
      />
    </div>
  );
}

/** `status` has an editor of its own, so that however fast it changes it never touches the draft's. */
export function StatusPane(props: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const { search, key } = useLocation();
  const [visited, setVisited] = useState<string>();
  if (visited !== key) {
    setVisited(key);
    if (/^status($|[.[])/.test(fieldFromSearch(search) ?? '')) setOpen(true);
  }
  return (
    <>
      <button type="button" className={styles.fold} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <code>status{!open && ': ⋯'}</code>
        <span>Written by the cluster</span>
      </button>
      {open && <StatusText {...props} />}
    </>
  );
}
