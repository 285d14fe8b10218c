import type { KindRef } from '#core/api/common.ts';
import type { KindSchema } from '#core/api/schema.ts';
import { kindSchemaOf } from '#core/schema/kind-schema.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { openApiDocument } from '#server/cluster/resources/openapi.ts';

export async function readSchema(client: ClusterClient, kind: KindRef): Promise<{ schema?: KindSchema }> {
  const document = await openApiDocument(client, kind.apiVersion);
  return { schema: document && kindSchemaOf(document, kind) };
}
