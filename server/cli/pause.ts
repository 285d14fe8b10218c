import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Reconciliation, ResumePreview, ResumeResult, SwitchView } from '#core/api/pause.ts';
import { describeIncoming, describeReverts, revertsOf } from '#core/forecast/resumption.ts';
import { describeRef } from '#core/object/identity.ts';
import { endOf } from '#core/pause/duration.ts';
import { describePause } from '#core/pause/words.ts';
import { previewExpired, resumeExpired } from '#server/operations/pause/expiry.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { planResumeOf, previewResume, reviewSteps } from '#server/operations/pause/resume-preview.ts';
import { lastLook, resumeReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { print, printJson, report } from './output.ts';
import {
  cloneOption,
  clusterOptions,
  openClient,
  outputOption,
  resolveTarget,
  targetCommand,
  withNamedClone,
} from './target.ts';

interface Options {
  switch?: string;
  reason?: string;
  for?: string;
  untilLanded?: boolean;
  withParent?: boolean;
  takeOver?: boolean;
  expired?: boolean;
  dryRun?: boolean;
  ifSafe?: boolean;
  yes?: boolean;
  output?: 'json';
}

const STATE_NOTES: Record<string, string> = { requested: 'not confirmed yet', confirmed: 'confirmed' };

export const EXPIRY_NOTE =
  'When the pause ends, manual changes may be reverted with nobody watching. ' +
  'It ends only while your dashboard runs, or by "kadastre resume --expired".';

const LANDING_NOTE =
  'The pause ends once the source has the fix, but only while your dashboard runs, or by "kadastre resume --expired". ' +
  'Either needs the repository connected.';

function pauseLines(view: SwitchView): string[] {
  const { id, pause } = view;
  if (!pause) return [];
  const since = pause.since ? ` since ${pause.since}` : '';
  const reason = pause.reason ? `: ${JSON.stringify(pause.reason)}` : '';
  const ends = [pause.until, pause.untilLanded && 'its fix has landed'].filter(Boolean);
  const until = ends.length > 0 ? ` until ${ends.join(' or ')}` : '';
  const notes = [id, STATE_NOTES[pause.state], pause.overdue && 'overdue'].filter(Boolean).join(', ');
  return [
    `${describePause(view, pause)}${since}${until} (${notes})${reason}`,
    ...(pause.proposals ?? []).map(
      ({ branch, url }) => `a fix is proposed in ${url ?? `the branch ${JSON.stringify(branch)}`}`,
    ),
  ];
}

export function parseDuration(text: string): string {
  try {
    endOf(text, Date.now());
    return text;
  } catch (error) {
    throw isFailure(error) ? new InvalidArgumentError(error.message) : error;
  }
}

export function showPreview(preview: ResumePreview, { output, ifSafe }: Options): void {
  const { lifts, risks, warnings, sideEffects = [] } = preview;
  for (const warning of [...warnings, ...sideEffects]) report(`warning: ${warning}`);
  if (ifSafe && risks.length > 0) process.exitCode = 1;
  if (output === 'json') return printJson(preview);
  if (lifts.length === 0) return print('No pause would be lifted.');
  for (const { on, id } of lifts) print(`${describeRef(on)}: would be resumed (${id})`);
  for (const line of [...describeReverts(preview), ...describeIncoming(preview)]) print(line);
  if (preview.landing) print(preview.landing.message);
  if (risks.length + revertsOf(preview).changes.length === 0)
    print('No manual change was found that would be reverted.');
}

/** Lists what a refused resume would have reverted. */
export function explain(error: unknown): never {
  const resumption = isFailure(error) ? error.details.resumption : undefined;
  for (const warning of resumption?.warnings ?? []) report(`warning: ${warning}`);
  for (const line of resumption ? describeReverts(resumption) : []) report(line);
  throw error;
}

function printResumed(resumed: ResumeResult['resumed']): void {
  for (const { on, id } of resumed) print(`${describeRef(on)}: resumed (${id})`);
}

async function expire(command: Command, options: Options): Promise<void> {
  const { output, yes, dryRun, ifSafe } = options;
  const client = await withNamedClone(openClient(command), command);
  const { namespace } = clusterOptions(command);
  if (dryRun) return showPreview(await previewExpired(client, namespace), options);
  const result = await resumeExpired(client, namespace, Date.now(), {
    confirm: yes,
    reviewed: ifSafe ? [] : undefined,
  });
  for (const line of describeReverts(result.reverts)) report(line);
  for (const warning of result.warnings) report(`warning: ${warning}`);
  for (const failure of result.failures) report(`error: ${failure}`);
  if (result.failures.length > 0) process.exitCode = 1;
  if (output === 'json') return printJson(result);
  printResumed(result.resumed);
  if (result.resumed.length + result.failures.length === 0) report('No pause was found to be due.');
}

/** What was lifted, and every pause that is in force afterwards, whoever made it. */
function show(ref: ObjectRef, result: Reconciliation & Partial<ResumeResult>, { output }: Options): void {
  for (const warning of result.warnings) report(`warning: ${warning}`);
  if (output === 'json') return printJson(result);
  const { resumed = [], switches } = result;
  printResumed(resumed);
  const lines = switches.flatMap(pauseLines);
  for (const line of lines.length + resumed.length > 0 ? lines : ['not paused'])
    print(`${describeRef(ref)}: ${line}`);
}

export function pauseCommand(): Command {
  return targetCommand('pause')
    .description("stop an object's own work, or protect it from what reconciles it")
    .option('--reason <text>', 'why, for whoever finds it paused')
    .option('--switch <id>', 'the switch to use, such as flux-suspend, in place of the narrowest')
    .option('--for <duration>', 'end it this long from now: 30m, 2h, 7d, or forever', parseDuration)
    .option('--until-landed', 'resume by itself once the source has the fix, and that reverts nothing')
    .option('--no-until-landed', 'take that off a pause')
    .option('--with-parent', 'also pause a parent that would undo this pause')
    .option('--take-over', 'make a pause that kubectl or another tool made your own')
    .option('--yes', 'go ahead with a switch that does harm, or if admission changes more than the switch')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const options = this.opts<Options>();
      const { client, ref } = await resolveTarget(this);
      const request = {
        switch: options.switch,
        reason: options.reason,
        for: options.for,
        untilLanded: options.untilLanded,
        confirm: options.yes,
        withParent: options.withParent,
        takeOver: options.takeOver,
      };
      const result = await pauseObject(client, ref, request);
      show(ref, result, options);
      if (options.untilLanded && result.switches.some(({ pause }) => pause?.untilLanded))
        report(LANDING_NOTE);
      if (!options.for || !result.switches.some(({ pause }) => pause?.until)) return;
      report(EXPIRY_NOTE);
      const { reverts } = await lastLook(async () =>
        reviewSteps(client, [await planResumeOf(client, { ref, switch: options.switch })]),
      );
      for (const line of describeReverts(reverts)) report(`when it ends, ${line}`);
    });
}

export function resumeCommand(): Command {
  return targetCommand('resume', { optional: true })
    .description('put back what a pause changed')
    .option('--switch <id>', "lift only this switch, in place of all the object's pauses")
    .addOption(
      new Option(
        '--expired',
        "resume anyone's pauses that are due or whose fix has landed, in all namespaces or that of -n",
      ).conflicts('switch'),
    )
    .addOption(cloneOption())
    .option('--dry-run', 'show what would be lifted and reverted, and change nothing')
    .option('--if-safe', 'exit 1 and leave the pause if a change would be reverted, or might be')
    .option('--yes', 'go ahead if admission changes more than the switch')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const options = this.opts<Options>();
      if (options.expired && this.args.length > 0) this.error('error: --expired takes no object');
      if (options.expired) return expire(this, options);
      const { client, ref } = await resolveTarget(this);
      if (options.dryRun) return showPreview(await previewResume(client, ref, options.switch), options);
      const request = {
        switch: options.switch,
        confirm: options.yes,
        reviewed: options.ifSafe ? [] : undefined,
      };
      const result = await resumeReviewed(client, ref, request).catch(explain);
      for (const line of describeReverts(result.reverts)) report(line);
      show(ref, result, options);
    });
}
