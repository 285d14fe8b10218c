import { Command, InvalidArgumentError, Option } from 'commander';
import type { BundleEvent, BundleFile, BundleOptions } from '#core/api/bundle.ts';
import { pointer } from '#core/api/common.ts';
import { MAX_BUNDLE_BYTES } from '#core/bundle/files.ts';
import { NO_PROGRESS, withBundleEvent } from '#core/bundle/progress.ts';
import { millisecondsIn } from '#core/pause/duration.ts';
import { COMMAND_LIMITS } from '#core/yaml/limits.ts';
import { applyBundle } from '../operations/bundle/apply.ts';
import { kustomize } from '../render/kustomize.ts';
import { formatObject, formatStages } from './apply-format.ts';
import { readInputs } from './apply-input.ts';
import { print, printJson, report } from './output.ts';
import { clusterOptions, openClient, outputOption } from './target.ts';

interface Flags extends BundleOptions {
  filename?: string[];
  kustomize?: string;
  recursive?: boolean;
  sensitiveField?: string[];
  ignoreField?: string[];
  output?: 'json';
}

const LONGEST_BUILD_MS = 5 * 60_000;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function collectPointer(value: string, earlier?: string[]): string[] {
  if (pointer.min(1).safeParse(value).success) return collect(value, earlier);
  throw new InvalidArgumentError('A field is a JSON Pointer, such as /spec/replicas.');
}

function parseCount(text: string): number {
  if (/^\d{1,6}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

function checkDuration(text: string): string {
  try {
    millisecondsIn(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function showProgress(event: BundleEvent): void {
  if (event.type === 'gate')
    report(event.waitingFor.length > 0 ? `Waiting for ${event.waitingFor.join('; ')}` : 'The wait is over.');
  if (event.type !== 'objects') return;
  for (const object of event.objects) {
    const isSlow = object.state === 'waiting' || object.state === 'retrying';
    if (isSlow || (object.state === 'done' && process.stderr.isTTY))
      report(formatObject({ ...object, changes: [] }));
  }
}

async function build(folder: string, timeout = '5m'): Promise<BundleFile[]> {
  const timeoutMs = Math.min(millisecondsIn(timeout), LONGEST_BUILD_MS);
  const { stdout, stderr } = await kustomize(folder, { timeoutMs, maxBytes: MAX_BUNDLE_BYTES });
  if (stderr) report(stderr.trimEnd());
  return [{ name: `kustomize build ${folder} (output)`, text: stdout }];
}

async function apply(this: Command): Promise<void> {
  const {
    filename = [],
    kustomize: folder,
    recursive = false,
    sensitiveField,
    ignoreField,
    output,
    ...flags
  } = this.opts<Flags>();
  if (filename.length === 0 && !folder)
    this.error('error: give the manifests with -f, or a Kustomize folder with -k');
  if (flags.prune && flags.name === undefined)
    this.error('error: --prune needs --name, to know what this bundle applied before');
  const client = openClient(this);
  const files = await (folder ? build(folder, flags.timeout) : readInputs(filename, recursive));
  const stop = new AbortController();
  // A second Ctrl-C ends the process at once.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

  let progress = NO_PROGRESS;
  const options = {
    ...flags,
    enforceNamespace: !!clusterOptions(this).namespace,
    sensitiveFields: sensitiveField,
    ignoreFields: ignoreField,
  };
  for await (const event of applyBundle(client, files, options, stop.signal, COMMAND_LIMITS)) {
    progress = withBundleEvent(progress, event);
    if (!flags.dryRun) showProgress(event);
  }

  const objects = [...progress.objects.values()];
  if (output === 'json') {
    printJson({
      objects: objects.map(({ apiVersion, kind, namespace, name, result, message, changes, notes }) => ({
        apiVersion,
        kind,
        namespace,
        name,
        result,
        message,
        notes,
        changes: changes?.length ? changes : undefined,
      })),
    });
  } else if (objects.length > 0) print(formatStages(objects));
  const { record, warnings = [] } = progress.done ?? {};
  for (const warning of warnings) report(`Warning: ${warning}`);
  if (record && record.namespace !== client.namespace)
    report(`The bundle ${flags.name} is recorded in the namespace ${record.namespace}.`);
  report(`${flags.dryRun ? 'Dry run on' : 'On'} ${client.context}: ${progress.done?.message}`);
  if (!progress.done?.ok) process.exitCode = 1;
}

export function applyCommand(): Command {
  return new Command('apply')
    .description('apply manifests in stages, by server-side apply')
    .option('-f, --filename <path>', 'a file, a folder, or - for standard input; can be repeated', collect)
    .addOption(
      new Option('-k, --kustomize <folder>', 'a folder for kustomize, or else kubectl, to build').conflicts([
        'filename',
        'recursive',
      ]),
    )
    .option('-R, --recursive', 'read folders inside folders too')
    .option('--name <bundle>', 'record the objects as a named bundle')
    .option('--field-manager <name>', 'default: kadastre-bundle, or kadastre-bundle-NAME')
    .option('--force-conflicts', 'take fields from their owners')
    .option('--recreate', 'delete and create an object whose immutable field differs')
    .option('--prune', 'delete what this bundle applied before and no longer has')
    .option('--apply-only', 'mark the objects so that Kadastre never deletes them')
    .option(
      '--sensitive-field <pointer>',
      "hide this field, as a Secret's values are; can be repeated",
      collectPointer,
    )
    .option('--ignore-field <pointer>', 'leave this field as it is; can be repeated', collectPointer)
    .option('--dry-run', 'show the plan, and write nothing')
    .option('--wait', 'wait until every object is ready')
    .option('--wait-for-cluster', 'first wait until the cluster is up')
    .option('--min-nodes <count>', 'how many Nodes must be Ready for that (default: 1)', parseCount)
    .option('--timeout <duration>', 'for the whole run (default: 5m)', checkDuration)
    .addOption(outputOption())
    .action(apply);
}
