import { type ReactNode, useMemo } from 'react';
import type { Json } from '#core/json/value.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';

const YamlEditor = lazyWhenIdle(
  async () => (await import('#web/ui/monaco/yaml-editor.tsx')).default,
  <LoadingState />,
);

export function RawEntries({ entries }: { entries: Json[] }): ReactNode {
  const yaml = useMemo(() => writeYaml({ managedFields: entries }), [entries]);
  return <YamlEditor label="Raw entries" value={yaml} readOnly />;
}
