import { expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { suggestBranch, suggestMessage } from './message.ts';

const ref = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'checkout' };
const REPLICAS = { ref, path: fieldsPath('spec', 'replicas'), before: 2, after: 3 };
const PAUSED = { ref, path: fieldsPath('spec', 'paused'), before: true };

test.for([
  [[REPLICAS], [], 'checkout: set spec.replicas to 3'],
  [[REPLICAS], ['Black Friday'], 'checkout: Black Friday\n\n- Deployment checkout: set spec.replicas to 3'],
  [[REPLICAS], ['Two\nlines'], 'checkout: set spec.replicas to 3\n\nTwo\nlines'],
  [
    [REPLICAS, PAUSED],
    [],
    'checkout: change 2 fields\n\n- Deployment checkout: set spec.replicas to 3\n- Deployment checkout: remove spec.paused',
  ],
])(
  'a message has a short subject, and keeps the reason and each change: %#',
  ([changes, reasons, message]) => {
    expect(suggestMessage(changes, reasons)).toBe(message);
  },
);

test("a branch's name keeps nothing of an object's that git would refuse", () => {
  const changes = [{ ...REPLICAS, ref: { ...ref, name: 'system:view..all' } }];
  expect(suggestBranch(changes, '91d04aa77')).toBe('kadastre/system-view-all-91d04aa');
});
