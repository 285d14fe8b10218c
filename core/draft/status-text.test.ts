import { expect, test } from 'vitest';
import { writeYaml } from '#core/yaml/write.ts';
import { splitStatus } from './status-text.ts';

const spec = { status: 'nested', script: 'a\nstatus:\n  b\n' };

test.each([[{ ready: 1, log: 'a\n\nb\n' }], [{}], ['Running'], [['a', 'b']], [{ text: 'a\u2028b' }]])(
  'the status %j is parted from the rest',
  (status) => {
    const parts = splitStatus({ yaml: writeYaml({ spec, status, type: 'last' }) });
    expect(parts.manifest.yaml).toBe(writeYaml({ spec, type: 'last' }));
    expect(parts.status.yaml).toBe(writeYaml({ status }));
  },
);

test('an object with no status is left whole', () => {
  const view = { yaml: writeYaml({ spec, statusCode: 1 }) };
  expect(splitStatus(view)).toEqual({ manifest: view });
});
