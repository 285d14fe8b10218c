import type { BodyOf, QueryOf, ReplyOf, RouteName } from '#core/api/routes.ts';
import type { ClusterClient } from '../cluster/client.ts';
import { discover } from '../cluster/discovery.ts';
import { editObject } from '../operations/edit.ts';
import { readObject } from '../operations/read.ts';

type Handler<Name extends RouteName> = (input: {
  client: ClusterClient;
  query: QueryOf<Name>;
  body: BodyOf<Name>;
}) => Promise<ReplyOf<Name>>;

/** One line for each route. The input has already been checked against the route's contract. */
export const handlers: { [Name in RouteName]: Handler<Name> } = {
  'GET /discovery': ({ client }) => discover(client, { fresh: true }),
  'GET /object': ({ client, query }) => readObject(client, query),
  'POST /object/edit': ({ client, query, body }) => editObject(client, query, body),
};
