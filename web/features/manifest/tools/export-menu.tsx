import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { type Draft, isDirty, shownBase } from '#core/draft/draft.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { inWorker } from '#web/changes/in-worker.ts';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '#web/ui/menu.tsx';
import { toast } from '#web/ui/toast.tsx';

type Form = 'manifest' | 'patch';

async function render(form: Form, { text, base, revealed }: Draft): Promise<string> {
  const { uid, yaml, shape } = shownBase(base, revealed);
  return inWorker((jobs) => jobs[form](text, { uid, yaml, shape }));
}

function saveFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function ExportMenu({ objectRef, draft }: { objectRef: ObjectRef; draft: Draft }): ReactNode {
  async function send(verb: 'Copied' | 'Downloaded', form: Form): Promise<void> {
    const file = `${objectRef.kind.toLowerCase()}-${objectRef.name}${form === 'patch' ? '.patch' : ''}.yaml`;
    try {
      const text = await render(form, draft);
      if (verb === 'Copied') await navigator.clipboard.writeText(text);
      else saveFile(file, text);
      toast(`${verb} the ${form}.${isSecret(objectRef) ? ' The Secret’s values stay hidden.' : ''}`);
    } catch (error) {
      toast(`Not ${verb.toLowerCase()}. ${error instanceof Error ? error.message : ''}`, 'bad');
    }
  }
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
      <MenuItem onSelect={() => void send('Copied', 'manifest')}>Copy manifest</MenuItem>
      <MenuItem onSelect={() => void send('Downloaded', 'manifest')}>Download manifest</MenuItem>
      <MenuSeparator />
      <MenuLabel>
        {unchanged ? 'No change yet to put into Git' : 'Your change, for a kustomization.yaml'}
      </MenuLabel>
      <MenuItem disabled={unchanged} onSelect={() => void send('Copied', 'patch')}>
        Copy patch
      </MenuItem>
      <MenuItem disabled={unchanged} onSelect={() => void send('Downloaded', 'patch')}>
        Download patch
      </MenuItem>
    </Menu>
  );
}
