import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { type Draft, isDirty } from '#core/draft/draft.ts';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '#web/ui/menu.tsx';
import { sendExport } from '#web/shared/editing/send-export.ts';

export function ExportMenu({ objectRef, draft }: { objectRef: ObjectRef; draft: Draft }): ReactNode {
  const unchanged = !isDirty(draft);
  return (
    <Menu
      trigger={
        <Button variant="ghost" size="small">
          Export <ChevronDown />
        </Button>
      }
    >
      <MenuLabel>Without status and server metadata</MenuLabel>
      <MenuItem onSelect={() => void sendExport('Copied', 'manifest', objectRef, draft)}>
        Copy manifest
      </MenuItem>
      <MenuItem onSelect={() => void sendExport('Downloaded', 'manifest', objectRef, draft)}>
        Download manifest
      </MenuItem>
      <MenuSeparator />
      <MenuLabel>
        {unchanged
          ? 'No draft. The Timeline has the patch of each applied edit'
          : 'Your change, for a kustomization.yaml'}
      </MenuLabel>
      <MenuItem disabled={unchanged} onSelect={() => void sendExport('Copied', 'patch', objectRef, draft)}>
        Copy patch
      </MenuItem>
      <MenuItem
        disabled={unchanged}
        onSelect={() => void sendExport('Downloaded', 'patch', objectRef, draft)}
      >
        Download patch
      </MenuItem>
    </Menu>
  );
}
