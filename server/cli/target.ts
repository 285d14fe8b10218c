import { Command, Option } from 'commander';
import type { ObjectRef } from '#core/api/common.ts';
import type { ClusterClient } from '../cluster/client.ts';
import { openContexts } from '../cluster/contexts.ts';
import { resolveType } from '#server/cluster/resources/discovery.ts';
import { loadConfig } from '../config/load.ts';
import { recordsFolder } from '../folders.ts';
import { openRepositories, withClone } from '#server/git/repositories.ts';
import { podContexts } from '#server/team/served-context.ts';

/** The options that every command takes, before or after its name. */
export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  config?: string;
}

export function addClusterOptions(program: Command): Command {
  return program
    .option('--kubeconfig <file>', 'the kubeconfig to use, in place of KUBECONFIG or ~/.kube/config')
    .option('--context <name>', 'the context to use, in place of the current one')
    .option('-n, --namespace <name>', 'the namespace to use, in place of that of the context')
    .option('--config <file>', "Kadastre's config file, in place of KADASTRE_CONFIG or your own");
}

export function outputOption(): Option {
  return new Option('-o, --output <format>', 'print the result for a script').choices(['json']);
}

/** `resolveTarget` connects it, for this run alone. */
export function cloneOption(): Option {
  return new Option('--clone <dir>', "your clone of the object's repository, read as it is, with no fetch");
}

/** A command that takes `TYPE/NAME` or `TYPE NAME`. Its action calls `resolveTarget`. */
export function targetCommand(name: string, { optional = false } = {}): Command {
  return new Command(name)
    .argument(optional ? '[TYPE/NAME]' : '<TYPE/NAME>', 'the object, as kubectl names it: deploy/checkout')
    .argument('[NAME]', 'its name, if the first argument is only a type');
}

export function clusterOptions(command: Command): ClusterOptions {
  const { kubeconfig, context, namespace, config } = command.optsWithGlobals<ClusterOptions>();
  return { kubeconfig, context, namespace, config };
}

/** Its `namespace` is that of `-n`, or else of the context. In a Pod with no kubeconfig, it is the service account. */
export function openClient(command: Command): ClusterClient {
  const options = clusterOptions(command);
  const settings = loadConfig(options.config);
  const contexts = openContexts({ ...options, settings, records: recordsFolder(process.env) });
  const unconfigured = contexts.list().length === 0 && (options.kubeconfig ?? options.context) === undefined;
  return ((unconfigured && podContexts({ ...options, settings })) || contexts).client();
}

export async function withNamedClone(client: ClusterClient, command: Command): Promise<ClusterClient> {
  const { clone } = command.opts<{ clone?: string }>();
  if (clone === undefined) return client;
  return { ...client, repositories: await withClone(client.repositories ?? openRepositories(), clone) };
}

export async function resolveTarget(command: Command): Promise<{ client: ClusterClient; ref: ObjectRef }> {
  const [type, name, ...extra] = command.args.flatMap((argument) => argument.split('/'));
  if (!type || !name || extra.length > 0) {
    command.error('error: name one object as TYPE/NAME, such as deploy/checkout');
  }
  const client = await withNamedClone(openClient(command), command);
  const { apiVersion, kind, namespaced } = await resolveType(client, type);
  return { client, ref: { apiVersion, kind, namespace: namespaced ? client.namespace : undefined, name } };
}
