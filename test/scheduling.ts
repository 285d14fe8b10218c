import fc from 'fast-check';

// Few keys and values, so that taints and tolerations often meet.
const KEYS = [
  'gpu',
  'example.org/pool',
  'node.kubernetes.io/unschedulable',
  'node.kubernetes.io/unreachable',
];
const VALUES = ['', 'a', 'b'];
const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
const LABELS = ['zone', 'rank'];
const LABEL_VALUES = ['a', '3', '07'];

const pick = (values) => fc.constantFrom(...values);
const sometimes = (arbitrary) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });

const taint = fc.record({ key: pick(KEYS), value: pick(VALUES), effect: pick(EFFECTS) });

const toleration = fc
  .record({
    key: pick(['', ...KEYS, ...KEYS]),
    operator: pick(['Exists', 'Exists', 'Equal', undefined]),
    value: pick(VALUES),
    effect: pick(['', ...EFFECTS]),
    seconds: pick([undefined, 0, -5, 3600]),
  })
  .map(({ key, operator, value, effect, seconds }) => ({
    key,
    effect,
    ...(key === '' || operator === 'Exists' ? { operator: 'Exists' } : { operator, value }),
    tolerationSeconds: effect === 'NoExecute' ? seconds : undefined,
  }));

const expression = fc.oneof(
  fc.record({
    key: pick(LABELS),
    operator: pick(['In', 'NotIn']),
    values: fc.subarray(LABEL_VALUES, { minLength: 1 }),
  }),
  fc.record({ key: pick(LABELS), operator: pick(['Exists', 'DoesNotExist']) }),
  fc.record({ key: pick(LABELS), operator: pick(['Gt', 'Lt']), values: fc.tuple(pick(['2', '3', '7'])) }),
);

const term = fc.record({
  matchExpressions: fc.array(expression, { maxLength: 2 }),
  matchFields: sometimes(
    fc.tuple(
      fc.record({ key: pick(['metadata.name']), operator: pick(['In', 'NotIn']), values: pick([['other']]) }),
    ),
  ),
});

const independent = fc.record({
  labels: fc.dictionary(pick(LABELS), pick(LABEL_VALUES)),
  node: fc.record({
    taints: fc.uniqueArray(taint, { maxLength: 3, selector: ({ key, effect }) => `${key}:${effect}` }),
    unschedulable: sometimes(fc.constant(true)),
  }),
  tolerations: fc.array(toleration, { maxLength: 6, size: 'max' }),
  nodeSelector: sometimes(fc.dictionary(pick(LABELS), pick(LABEL_VALUES), { maxKeys: 1 })),
  terms: sometimes(fc.array(term, { minLength: 1, maxLength: 3 })),
});

/** A Node, and a Pod spec to try on it. Some specs tolerate one taint twice, where the order decides. */
export const schedulingCase = fc
  .tuple(independent, fc.shuffledSubarray([undefined, 0, 3600], { maxLength: 2 }))
  .map(([sample, limits]) => {
    const evicting = sample.node.taints.find(({ effect }) => effect === 'NoExecute');
    const aimed = evicting ? limits.map((tolerationSeconds) => ({ ...evicting, tolerationSeconds })) : [];
    return { ...sample, tolerations: [...sample.tolerations, ...aimed] };
  });
