import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
import { parse, YAMLParseError } from 'yaml';
import { z } from 'zod';
import { Failure } from '#core/api/failure.ts';

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const flag = z.boolean().nullish();

const clusterEntry = z.object({
  server: text,
  'tls-server-name': text,
  'insecure-skip-tls-verify': flag,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'proxy-url': text,
  'disable-compression': flag,
  extensions: z.array(z.object({ name: z.string(), extension: z.unknown() })).nullish(),
});

const execPlugin = z.object({
  apiVersion: text,
  command: z.string(),
  args: texts,
  env: z.array(z.object({ name: z.string(), value: z.string() })).nullish(),
  installHint: text,
  provideClusterInfo: flag,
});

const userEntry = z.object({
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
});

const contextEntry = z.object({ cluster: text, user: text, namespace: text });

// Entries are checked only when they are used, so that one broken context leaves the others usable.
const entries = z.array(z.looseObject({ name: z.coerce.string() })).nullish();
const kubeconfigFile = z
  .object({ 'current-context': text, clusters: entries, users: entries, contexts: entries })
  .nullish();

export type Cluster = z.infer<typeof clusterEntry>;
export type User = z.infer<typeof userEntry>;
export type ExecPlugin = z.infer<typeof execPlugin>;

/** Each entry by its name, with the file that it came from. */
type Section = Map<string, { value: unknown; file: string }>;

export interface Kubeconfig {
  current?: string;
  cluster: Section;
  user: Section;
  context: Section;
}

/** Reads the given file, else those in KUBECONFIG, else ~/.kube/config. The first to name a thing wins. */
export function loadKubeconfig(path?: string): Kubeconfig {
  const merged: Kubeconfig = { cluster: new Map(), user: new Map(), context: new Map() };
  for (const file of path ? [path] : defaultFiles()) {
    const content = readKubeconfigFile(file);
    merged.current ||= content?.['current-context'] || undefined;
    for (const section of ['cluster', 'user', 'context'] as const) {
      for (const entry of content?.[`${section}s`] ?? []) {
        if (!merged[section].has(entry.name))
          merged[section].set(entry.name, { value: entry[section], file });
      }
    }
  }
  return merged;
}

export function namespaceOf(config: Kubeconfig, context: string): string {
  return contextEntry.safeParse(config.context.get(context)?.value).data?.namespace || 'default';
}

/** The cluster and user of a context, with paths made absolute from the file that holds each. */
export function resolveContext(config: Kubeconfig, name: string): { cluster: Cluster; user: User } {
  const [context] = lookUp(config, 'context', name, contextEntry);
  const [cluster, clusterFolder] = lookUp(config, 'cluster', context.cluster ?? '', clusterEntry);
  cluster['certificate-authority'] &&= resolve(clusterFolder, cluster['certificate-authority']);
  if (!context.user) return { cluster, user: {} };

  const [user, userFolder] = lookUp(config, 'user', context.user, userEntry);
  for (const key of ['tokenFile', 'client-certificate', 'client-key'] as const) {
    user[key] &&= resolve(userFolder, user[key]);
  }
  if (user.exec?.command.includes(sep)) user.exec.command = resolve(userFolder, user.exec.command);
  return { cluster, user };
}

function lookUp<Entry>(
  config: Kubeconfig,
  section: 'cluster' | 'user' | 'context',
  name: string,
  schema: z.ZodType<Entry>,
): [entry: Entry, folder: string] {
  const found = config[section].get(name);
  if (!found) throw new Failure('unavailable', `The kubeconfig has no ${section} named "${name}".`);
  const checked = schema.safeParse(found.value ?? {});
  if (checked.success) return [checked.data, dirname(found.file)];
  throw new Failure(
    'unavailable',
    `The ${section} "${name}" in ${found.file} is wrong: ${causeOf(checked.error)}`,
  );
}

function defaultFiles(): string[] {
  const files = process.env.KUBECONFIG?.trim() ? process.env.KUBECONFIG.split(delimiter) : undefined;
  return (files ?? [join(homedir(), '.kube', 'config')]).filter((file) => existsSync(file));
}

function readKubeconfigFile(file: string): z.infer<typeof kubeconfigFile> {
  try {
    const options = { merge: true, uniqueKeys: false, logLevel: 'error' } as const;
    return kubeconfigFile.parse(parse(readFileSync(file, 'utf8'), options));
  } catch (error) {
    throw new Failure('invalid', `Cannot read the kubeconfig ${file}: ${causeOf(error)}`);
  }
}

function causeOf(error: unknown): string {
  // The parser's own message quotes the line, which may hold a credential.
  if (error instanceof YAMLParseError) return `it is not valid YAML at line ${error.linePos?.[0].line}`;
  if (!(error instanceof z.ZodError)) return (error as Error).message;
  return error.issues.map(({ path, message }) => `${path.join('.') || 'top level'}: ${message}`).join('; ');
}
