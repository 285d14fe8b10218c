import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
import { z } from 'zod';
import { Failure, isFailure } from '#core/api/failure.ts';
import { contextName } from '#core/api/session.ts';
import type { Json } from '#core/json/value.ts';
import { decodeText } from '#core/yaml/decode.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import { clusterEntry, contextEntry, type execPlugin, kubeconfigFile, userEntry } from './schema.ts';

export type Cluster = z.infer<typeof clusterEntry>;
export type User = z.infer<typeof userEntry> & { source?: UserSource };
export type ExecPlugin = z.infer<typeof execPlugin>;

/** Where a user is written down. */
export interface UserSource {
  file: string;
  name: string;
}

/** Each entry by its name, with the file that it came from. */
type Section = Map<string, { value: unknown; file: string }>;

export interface Kubeconfig {
  current?: string;
  cluster: Section;
  user: Section;
  context: Section;
}

/** The given file, else those in KUBECONFIG, else ~/.kube/config, whether they exist or not. */
export function kubeconfigFiles(path?: string): string[] {
  if (path) return [path];
  const listed = process.env.KUBECONFIG?.trim();
  return listed ? listed.split(delimiter).filter(Boolean) : [join(homedir(), '.kube', 'config')];
}

/** The first file to name a thing wins. Only a given file must exist. */
export function loadKubeconfig(path?: string): Kubeconfig {
  const merged: Kubeconfig = { cluster: new Map(), user: new Map(), context: new Map() };
  for (const file of kubeconfigFiles(path)) {
    if (!path && !existsSync(file)) continue;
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

/** As with kubectl, an empty choice is none, and with no current context, the one named "" is it. */
export function chosenContext(config: Kubeconfig, choice?: string): string | undefined {
  const unnamed = contextName('');
  return choice || config.current || (config.context.has(unnamed) ? unnamed : undefined);
}

/** As `loadKubeconfig`, but a file that was emptied is taken to be in the middle of being written. */
export function reloadKubeconfig(last: Kubeconfig, path?: string): Kubeconfig {
  const entries = [last.cluster, last.user, last.context].flatMap((section) => [...section.values()]);
  for (const file of new Set(entries.map((entry) => entry.file))) {
    if (existsSync(file) && !readKubeconfigFile(file)) throw unreadable(file, 'it is empty');
  }
  return loadKubeconfig(path);
}

export function namespaceOf(config: Kubeconfig, context: string): string {
  return contextEntry.safeParse(config.context.get(context)?.value).data?.namespace || 'default';
}

/** The cluster and user of a context, with paths made absolute from the file that holds each. */
export function resolveContext(config: Kubeconfig, name: string): { cluster: Cluster; user: User } {
  const [context] = lookUp(config, 'context', name, contextEntry);
  const user = context.user ?? '';
  return {
    cluster: resolveCluster(config, name),
    user: user || config.user.has(user) ? resolveUser(config, user) : {},
  };
}

export function resolveCluster(config: Kubeconfig, name: string): Cluster {
  const [context] = lookUp(config, 'context', name, contextEntry);
  const [cluster, file] = lookUp(config, 'cluster', context.cluster ?? '', clusterEntry);
  cluster['certificate-authority'] &&= resolve(dirname(file), cluster['certificate-authority']);
  return cluster;
}

export function resolveUser(config: Kubeconfig, name: string): User {
  const [user, file] = lookUp(config, 'user', name, userEntry);
  for (const key of ['tokenFile', 'client-certificate', 'client-key'] as const) {
    user[key] &&= resolve(dirname(file), user[key]);
  }
  if (user.exec?.command.includes(sep)) user.exec.command = resolve(dirname(file), user.exec.command);
  return { ...user, source: { file, name } };
}

function lookUp<Entry>(
  config: Kubeconfig,
  section: 'cluster' | 'user' | 'context',
  name: string,
  schema: z.ZodType<Entry>,
): [entry: Entry, file: string] {
  const found = config[section].get(name);
  if (!found) throw new Failure('unavailable', `The kubeconfig has no ${section} named "${name}".`);
  const checked = schema.safeParse(found.value ?? {});
  if (checked.success) return [checked.data, found.file];
  throw new Failure(
    'unavailable',
    `The ${section} "${name}" in ${found.file} is wrong: ${causeOf(checked.error)}`,
  );
}

function readKubeconfigFile(file: string): z.infer<typeof kubeconfigFile> {
  try {
    return kubeconfigFile.parse(firstDocument(decodeText(readFileSync(file))));
  } catch (error) {
    throw unreadable(file, causeOf(error));
  }
}

/** kubectl reads no further. */
export function firstDocument(text: string): Json {
  try {
    return readYamlDocuments(text)[0]?.value ?? null;
  } catch (error) {
    if (!isFailure(error, 'invalid')) throw error;
    // The reader's own message may quote a key or an alias, which a mistyped credential can become.
    throw new Failure('invalid', `it is not valid YAML at line ${error.details.problems?.[0]?.line}`);
  }
}

function unreadable(file: string, cause: string): Failure {
  return new Failure('invalid', `Cannot read the kubeconfig ${file}: ${cause}`);
}

function causeOf(error: unknown): string {
  if (!(error instanceof z.ZodError)) return (error as Error).message;
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
