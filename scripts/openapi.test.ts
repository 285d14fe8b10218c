import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { openApiOf } from './openapi.ts';

test('docs/openapi.json matches the routes, or `npm run openapi` must rewrite it', async () => {
  await expect(`${JSON.stringify(openApiOf(manifest.version), null, 2)}\n`).toMatchFileSnapshot(
    '../docs/openapi.json',
  );
});
