import { ClipboardCopy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Draft } from '#core/draft/draft.ts';
import { Button } from '#web/ui/button.tsx';
import { type Revision, sendExport } from './send-export.ts';

interface Props {
  objectRef: ObjectRef;
  revision: Revision | Draft;
}

export function CopyPatchButton({ objectRef, revision }: Props): ReactNode {
  return (
    <Button size="small" onClick={() => void sendExport('Copied', 'patch', objectRef, revision)}>
      <ClipboardCopy />
      Copy patch for Git
    </Button>
  );
}
