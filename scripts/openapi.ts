import { z } from 'zod';
import { objectRef, owner, type RouteContract } from '#core/api/common.ts';
import { change, forecast } from '#core/api/edit.ts';
import { FAILURE_STATUS } from '#core/api/failure.ts';
import { pause } from '#core/api/pause.ts';
import { routes } from '#core/api/routes.ts';
import { session } from '#core/api/session.ts';

const failure = z.object({
  error: z.looseObject({
    code: z.enum(Object.keys(FAILURE_STATUS)),
    message: z.string(),
    changes: z.array(change).optional().describe('With the code `conflict`'),
    broken: z
      .array(z.object({ path: z.array(z.union([z.string(), z.number()])), rule: z.string() }))
      .optional()
      .describe('With the code `bad-request`: each value that the route does not take'),
  }),
});

/** As input, so that a reply's schema leaves room for the fields that later releases add. */
const CONVERSION = { io: 'input', unrepresentable: 'any' } as const;

const named = z.registry<{ id: string }>();
for (const [id, type] of Object.entries({
  Owner: owner,
  ObjectRef: objectRef,
  Forecast: forecast,
  Change: change,
  Pause: pause,
}))
  named.add(type, { id });

const uri = (id: string): string => `#/components/schemas/${id}`;

/** A schema that several routes share keeps the name that the first gave it. */
function content(type: z.ZodType, id: string, media = 'application/json'): object {
  if (!named.has(type)) named.add(type, { id });
  return { [media]: { schema: { $ref: uri(named.get(type)?.id ?? id) } } };
}

function namedSchemas(): object {
  const { schemas } = z.toJSONSchema(named, { ...CONVERSION, uri });
  return Object.fromEntries(
    Object.entries(schemas).map(([id, { $schema: _dialect, $id: _id, ...schema }]) => [id, schema]),
  );
}

function operationOf(route: string, { summary, query, body, reply, streams }: RouteContract): object {
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, CONVERSION) : {};
  const id = route.toLowerCase().replaceAll(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());
  return {
    operationId: id,
    summary,
    parameters: Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
    requestBody: body && { content: content(body, `${id}Body`) },
    responses: {
      200: streams
        ? {
            description: 'One event a line. The last may be a failure',
            content: content(reply, `${id}Event`, 'application/x-ndjson'),
          }
        : { description: 'Done', content: content(reply, `${id}Reply`) },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}

/** The HTTP API, from the same schemas that check its input. */
export function openApiOf(version: string): object {
  const paths: Record<string, object> = {
    '/contexts': { get: operationOf('GET /contexts', { summary: 'List the contexts', reply: session }) },
  };
  const parameters = [{ name: 'context', in: 'path', required: true, schema: { type: 'string' } }];
  for (const [route, contract] of Object.entries<RouteContract>(routes)) {
    const [method, path] = route.split(' ') as [string, string];
    const url = `/contexts/{context}${path}`;
    paths[url] = { parameters, ...paths[url], [method.toLowerCase()]: operationOf(route, contract) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Kadastre', version },
    servers: [{ url: '/api/v1' }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Failure: { description: 'A failure', content: content(failure, 'Failure') } },
      schemas: namedSchemas(),
    },
  };
}
