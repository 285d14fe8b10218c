import { z } from 'zod';
import type { RouteContract } from './common.ts';

const charts = z.boolean().optional().describe('It is a Helm repository, and not Git');

const connection = z.object({
  url: z.string().describe('Without credentials. One from the config file may end in `*`'),
  clone: z.string().optional().describe("The user's own clone. Without it, Kadastre keeps a mirror"),
  charts,
  configured: z.boolean().describe('Whether it comes from the config file, and so cannot be removed here'),
  sandbox: z.boolean().optional().describe("It is the sandbox's own, which counts as configured"),
});
export type Connection = z.infer<typeof connection>;

const url = z.string().min(1).max(2048);

const connectRequest = z.object({
  url,
  clone: z
    .string()
    .min(1)
    .max(4096)
    .optional()
    .describe('The full path of a clone, to read in place of a mirror'),
  charts,
});
export type ConnectRequest = z.infer<typeof connectRequest>;

/** A connection that the process starts with. */
export type Preset = ConnectRequest & Pick<Connection, 'sandbox'>;

const progress = z.object({
  type: z.literal('progress'),
  step: z.string().describe("In git's words, such as `Receiving objects`"),
  percent: z.number(),
});
export type MirrorProgress = z.infer<typeof progress>;

const connectEvent = z.discriminatedUnion('type', [
  progress,
  z.object({ type: z.literal('connected'), connection }),
]);
export type ConnectEvent = z.infer<typeof connectEvent>;

export const GIT_IS_OFF =
  'This Kadastre serves a team and has no Git identity, so it reads no repository. Run Kadastre on your own machine to read Git.';

export const repositoryRoutes = {
  'GET /repositories': {
    summary: 'List the connected repositories, which are the same for every context',
    reply: z.object({
      enabled: z.boolean().describe('False on a server for a team'),
      connections: z.array(connection),
    }),
  },
  'POST /repositories/connect': {
    summary: "Connect a repository: mirror it with the user's own credentials, or read their clone",
    body: connectRequest,
    reply: connectEvent,
    streams: true,
  },
  'POST /repositories/remove': {
    summary: 'Forget a connection and delete its mirror. A clone is left as it is',
    body: z.object({ url }),
    reply: z.object({}),
  },
} satisfies Record<string, RouteContract>;
