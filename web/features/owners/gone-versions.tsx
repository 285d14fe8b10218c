import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Holding } from '#core/api/ownership.ts';
import { ownerId, ownerOf } from '#core/fields/entries.ts';
import { rawName } from '#core/managers/describe.ts';
import { useOwnership } from '#web/api/ownership.ts';
import { RepairDialog } from '#web/shared/repair/repair-dialog.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Notice } from '#web/ui/notice.tsx';

/** Names each entry whose API version the cluster no longer serves. */
export function GoneVersions({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const holdings = useOwnership(context, objectRef).data?.holdings ?? [];
  const [removing, setRemoving] = useState<Holding>();
  return (
    <>
      {holdings
        .filter(({ gone }) => gone)
        .map((holding) => (
          <Notice
            key={ownerId(holding) + holding.apiVersion}
            banner
            tone="warn"
            title={`${rawName(holding)} has an entry for ${holding.apiVersion}, which is no longer served.`}
            action={
              <PermittedButton
                size="small"
                context={context}
                needs={[{ ...objectRef, verb: 'patch' }]}
                onClick={() => setRemoving(holding)}
              >
                Remove this entry…
              </PermittedButton>
            }
          >
            Removing it changes no value.
          </Notice>
        ))}
      {removing && (
        <RepairDialog
          context={context}
          objectRef={objectRef}
          request={{ action: 'release', from: { ...ownerOf(removing), apiVersion: removing.apiVersion } }}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </>
  );
}
