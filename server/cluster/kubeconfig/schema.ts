import { z } from 'zod';
import { contextName } from '#core/api/session.ts';

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const flag = z.boolean().nullish();

const EXEC_GROUP = 'client.authentication.k8s.io';

/** kubectl refuses to guess which of two settings is meant. */
function notBoth(one: string, other: string): [(entry: Record<string, unknown>) => boolean, string] {
  return [(entry) => !(entry[one] && entry[other]), `it has both ${one} and ${other}`];
}

/** kubectl takes a bare `host:port` for plain HTTP, whatever else the entry says of TLS. */
const server = z
  .string()
  .transform((address) => (/^[^/]+\/?$/.test(address) ? `http://${address}` : address));

export const clusterEntry = z
  .object({
    server: server.nullish(),
    'tls-server-name': text,
    'insecure-skip-tls-verify': flag,
    'certificate-authority': text,
    'certificate-authority-data': text,
    'proxy-url': text,
    'disable-compression': flag,
    extensions: z.array(z.object({ name: z.string(), extension: z.unknown() })).nullish(),
  })
  .refine(...notBoth('certificate-authority', 'certificate-authority-data'))
  .refine(...notBoth('insecure-skip-tls-verify', 'certificate-authority'))
  .refine(...notBoth('insecure-skip-tls-verify', 'certificate-authority-data'));

export const execPlugin = z
  .object({
    apiVersion: z.enum([`${EXEC_GROUP}/v1`, `${EXEC_GROUP}/v1beta1`]),
    command: z.string(),
    args: texts,
    env: z.array(z.object({ name: z.string(), value: z.string() })).nullish(),
    installHint: text,
    provideClusterInfo: flag,
    interactiveMode: z.enum(['Never', 'IfAvailable', 'Always', '']).nullish(),
  })
  .refine(
    (plugin) => plugin.interactiveMode || plugin.apiVersion.endsWith('beta1'),
    'v1 needs an interactiveMode',
  );

export const userEntry = z
  .object({
    token: text,
    tokenFile: text,
    username: text,
    password: text,
    'client-certificate': text,
    'client-certificate-data': text,
    'client-key': text,
    'client-key-data': text,
    as: text,
    'as-uid': text,
    'as-groups': texts,
    'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
    exec: execPlugin.nullish(),
    'auth-provider': z
      .object({ name: z.string(), config: z.record(z.string(), z.string()).nullish() })
      .nullish(),
  })
  .refine(...notBoth('client-certificate', 'client-certificate-data'))
  .refine(...notBoth('client-key', 'client-key-data'))
  .refine(...notBoth('token', 'username'))
  .refine(...notBoth('exec', 'auth-provider'));

export const contextEntry = z.object({ cluster: text, user: text, namespace: text });

export const entryName = z.coerce
  .string()
  .nullish()
  .transform((name) => name ?? '');

/** Entries are checked only when they are used, so that one broken context leaves the others usable. */
function entries(
  name: z.ZodType<string>,
): z.ZodType<({ name: string } & Record<string, unknown>)[] | null | undefined> {
  return z
    .array(z.looseObject({ name }))
    .refine((list) => new Set(list.map((entry) => entry.name)).size === list.length, 'a name is there twice')
    .nullish();
}

export const kubeconfigFile = z
  .object({
    'current-context': text,
    clusters: entries(entryName),
    users: entries(entryName),
    contexts: entries(entryName.transform(contextName)),
  })
  .nullish();
