import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { ownedPointer } from '#core/owners/fields.ts';
import { RepairDialog } from '#web/shared/repair/repair-dialog.tsx';
import { useEditorAction } from '#web/ui/monaco/use-editor-action.ts';
import { toast } from '#web/ui/toast.tsx';

interface Props {
  context: string;
  objectRef: ObjectRef;
  /** The live object: the draft may have moved a list's items. */
  view: ObjectView;
  marks: LineMark[];
}

/** Offers repairs of the cursor's field in the editor's context menu. */
export function RepairAction({ context, objectRef, view, marks }: Props): ReactNode {
  const [pointer, setPointer] = useState<string>();
  useEditorAction('Release or hand over…', undefined, (line) => {
    const mark = marks[line - 1];
    const found = mark && ownedPointer(view.fields, mark.path);
    if (found) setPointer(found);
    else toast('Nobody owns this line, so there is nothing to repair.', 'neutral');
  });
  return (
    pointer && (
      <RepairDialog
        context={context}
        objectRef={objectRef}
        request={{ pointers: [pointer], uid: view.uid }}
        onClose={() => setPointer(undefined)}
      />
    )
  );
}
