import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { describeMinimum, steeringAutoscaler, withMinimum } from '#core/actions/scale.ts';
import { nameOf } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { objectKey } from '#web/api/object.ts';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { ActionForm, type ActionProps, focusAndSelect, type Step } from './action-form.tsx';
import { ReplicasField, replicasIn } from './fields.tsx';

export function ScaleDialog(props: ActionProps): ReactNode {
  const { context, objectRef } = props;
  const { data, error } = useQuery({
    queryKey: [...objectKey(context, objectRef), 'scaling'],
    queryFn: ({ signal }) => call(context, 'GET /object/scaling', { query: objectRef, signal }),
    gcTime: 0,
  });
  const [typed, setTyped] = useState<string>();
  const text = typed ?? String(data?.replicas ?? '');
  const wanted = replicasIn(text);
  const autoscaler = data && steeringAutoscaler(data, wanted);

  const steps: Step[] = [
    {
      label: autoscaler ? 'Scale anyway…' : 'Review…',
      change: wanted === undefined || wanted === data?.replicas ? undefined : { scale: wanted },
    },
  ];
  if (autoscaler) {
    const isNew = wanted !== undefined && wanted !== autoscaler.min.value;
    steps.push({
      label: 'Change the minimum…',
      change: isNew ? { merge: withMinimum(autoscaler, wanted) } : undefined,
      elsewhere: { title: 'Change the minimum', objectRef: autoscaler.ref },
    });
  }

  return (
    <ActionForm {...props} title="Scale" steps={steps} error={error}>
      {data && (
        <>
          <ReplicasField
            ref={focusAndSelect}
            label="Replicas"
            value={text}
            now={`Now ${data.replicas}`}
            onChange={setTyped}
          />
          {autoscaler && (
            <Notice
              title={`${nameOf(autoscaler.ref)} keeps this between ${autoscaler.min.value} and ${autoscaler.max.value}.`}
            >
              It sets the replicas again to follow the load.{' '}
              {wanted !== undefined && describeMinimum(autoscaler, wanted, data.replicas)}
            </Notice>
          )}
          {wanted === 0 && data.replicas > 0 && <Notice tone="warn">This stops every Pod.</Notice>}
          <Warnings of={data.warnings} />
        </>
      )}
    </ActionForm>
  );
}
