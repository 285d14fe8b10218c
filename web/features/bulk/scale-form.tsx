import { type ReactNode, useState } from 'react';
import { steeringAutoscaler, withMinimum } from '#core/actions/scale.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf, listOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { ReplicasField, replicasIn } from '#web/shared/actions/fields.tsx';
import { namesAmong } from '#web/shared/bulk/outcome-row.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { FormDialog, type FormProps } from './form-dialog.tsx';
import { useEach } from './use-each.ts';

/** In the review, an autoscaler that gets a new minimum takes the place of its workload. */
export function ScaleForm(props: FormProps): ReactNode {
  const { context, refs } = props;
  const data = useEach(refs, (query, signal) => call(context, 'GET /object/scaling', { query, signal }));
  const [text, setText] = useState('');
  const [byMinimum, setByMinimum] = useState(true);
  const scale = replicasIn(text);
  const all = (data ?? []).map(({ ref, value }) => ({
    ref,
    autoscaler: value && steeringAutoscaler(value, scale),
  }));
  const objects =
    data && scale !== undefined
      ? all.map(({ ref, autoscaler }) => {
          const steering = byMinimum && autoscaler;
          const change = steering ? { merge: withMinimum(steering, scale) } : { scale };
          return Object.assign({ change }, steering ? steering.ref : ref);
        })
      : undefined;
  const nameOf = namesAmong(refs);
  const steered = all.flatMap(({ ref, autoscaler }) =>
    autoscaler ? `${nameOf(ref)} between ${autoscaler.min.value} and ${autoscaler.max.value}` : [],
  );
  const warnings = (data ?? []).flatMap(
    ({ ref, value, unread }) => value?.warnings ?? `${describeRef(ref)} was not read. ${unread}`,
  );

  return (
    <FormDialog {...props} title="Scale" change={objects && { objects }}>
      <ReplicasField label="Replicas of each" value={text} onChange={setText} />
      {!data && <LoadingState label="Looking for autoscalers…" />}
      {steered.length > 0 && (
        <>
          <Notice title={`An autoscaler would undo this for ${countOf(steered.length, 'object')}.`}>
            It keeps {listOf(steered)}. With a lower minimum, the replicas go down only if the load allows.
          </Notice>
          <Checkbox checked={byMinimum} onChange={setByMinimum}>
            Change each autoscaler’s minimum instead, and its maximum if that is lower
          </Checkbox>
        </>
      )}
      {scale === 0 && <Notice tone="warn">This stops every Pod.</Notice>}
      <Warnings of={[...new Set(warnings)]} />
    </FormDialog>
  );
}
