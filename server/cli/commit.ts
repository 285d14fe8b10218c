import { type Command, InvalidArgumentError } from 'commander';
import type { CommitPreview, Delivery, DeliveryRequest } from '#core/api/commit.ts';
import { pointer } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { describeChange } from '#core/commit/message.ts';
import { countOf } from '#core/words.ts';
import { writeYaml } from '#core/yaml/write.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { deliverCommit } from '#server/operations/commit/deliver.ts';
import { obstacleTo, previewCommit } from '#server/operations/commit/preview.ts';
import { print, printJson, report } from './output.ts';
import { cloneOption, outputOption, resolveTarget, targetCommand } from './target.ts';

interface Options extends Pick<
  DeliveryRequest,
  'shared' | 'wider' | 'branch' | 'message' | 'push' | 'untilLanded'
> {
  field?: string[];
  dryRun?: boolean;
  output?: 'json';
}

type Result = CommitPreview | Delivery;

function addField(text: string, fields: string[] = []): string[] {
  if (!text || !pointer.safeParse(text).success)
    throw new InvalidArgumentError('It must be a JSON Pointer, such as /spec/replicas.');
  return [...fields, text];
}

function nonEmpty(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It must not be empty.');
  return text.trim();
}

const listed = (heading: string, lines: string[] = []): string[] =>
  lines.length > 0 ? [[heading, ...lines.map((line) => `  ${line}`)].join('\n')] : [];

function verdict({ proof, changes, unplaced }: CommitPreview): string[] {
  const chosen = changes.filter((change) => change.chosen);
  if (unplaced.length > 0 || proof === 'wider') return [];
  if (proof === 'none') return ['Nothing to commit: no manual change was found that the source lacks.'];
  return listed(
    `Proven by rendering: this makes ${countOf(chosen.length, 'change')}, and no other.`,
    chosen.map(describeChange),
  );
}

function outcome(result: Result): string[] {
  if (!('commit' in result))
    return result.values ? ['No repository has these values, so nothing was committed or pushed.'] : [];
  const { base, branch, commit, pushed, url, untilLanded } = result;
  const landed = base ? 'this is merged' : 'the reconciler follows a revision with this fix';
  const where = `${commit.slice(0, 7)} on the branch ${branch}`;
  const lines = [
    pushed ? `Pushed ${where}.` : `Committed ${where}. Nothing was pushed: run this again with --push.`,
    url && `Open the pull request: ${url}`,
    untilLanded && `The pause ends once ${landed}, if a dashboard or "kadastre resume --expired" is running.`,
  ];
  return [lines.filter(Boolean).join('\n')];
}

function formatCommit(result: Result): string {
  const { files, values, alsoChanges, unplaced, changes, sharedOffer } = result;
  const left = changes.filter(({ chosen }) => !chosen);
  return [
    ...files.map(({ diff }) => diff.replaceAll('\r\n', '\n').trimEnd()),
    ...(values ? [`Merge these into the release's values:\n\n${writeYaml(values).trimEnd()}`] : []),
    ...verdict(result),
    ...listed('This also changes:', alsoChanges),
    ...listed('With --shared, a shared file is edited instead, which also changes:', sharedOffer),
    ...listed(
      'These have no place in the source:',
      unplaced.map((each) => `${each.pointer}: ${each.reason}`),
    ),
    ...listed(
      'These also differ, and are left out unless named with --field:',
      left.map((each) => each.pointer),
    ),
    ...outcome(result),
  ].join('\n\n');
}

/** Where there is nothing to commit, or it may not be, the result is the preview. */
async function run(client: ClusterClient, request: DeliveryRequest, dryRun = false): Promise<Result> {
  if (dryRun) return previewCommit(client, request);
  return deliverCommit(client, request).catch((error: unknown) => {
    if (isFailure(error, 'invalid') && error.details.commit) return error.details.commit;
    throw error;
  });
}

export function commitCommand(): Command {
  const command = targetCommand('commit')
    .description('put manual changes into the source, as a proven commit on a new branch')
    .addOption(cloneOption())
    .option('--field <pointer>', 'only this field, such as /spec/replicas. May be repeated', addField)
    .option('--shared', 'allow an edit that also changes other objects or deployments')
    .option('--wider', 'allow what the edit also changes, but edit no shared file')
    .option('--branch <name>', 'the name of the new branch', nonEmpty)
    .option('--message <text>', "the commit's message, in place of one from the pause's reason", nonEmpty)
    .option('--push', 'push the branch, and print the link that opens the pull request')
    .option('--until-landed', 'with --push, end the pause once the fix is merged')
    .option('--dry-run', 'show the diff and its proof, and commit nothing')
    .addOption(outputOption());
  return command.action(async () => {
    const { field, shared, wider, branch, message, push, untilLanded, dryRun, output } =
      command.opts<Options>();
    if (untilLanded && !push) command.error('error: --until-landed needs --push');
    const { client, ref } = await resolveTarget(command);
    const request = { objects: [{ ref, fields: field }], shared, wider, branch, message, push, untilLanded };
    const result = await run(client, request, dryRun);
    if (output) printJson(result);
    else print(formatCommit(result));
    for (const warning of result.warnings) report(`warning: ${warning}`);
    const obstacle = obstacleTo(result, request);
    if (!obstacle) return;
    const allowing = result.sharedOffer ? '--wider' : '--shared';
    const advice =
      result.unplaced.length > 0 ? 'Name the others with --field.' : `Allow that with ${allowing}.`;
    report(`error: ${obstacle} Nothing was committed. ${advice}`);
    process.exitCode = 1;
  });
}
