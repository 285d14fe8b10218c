import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Reconciliation, SwitchView } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import { endOf } from '#core/pause/duration.ts';
import { describePause } from '#core/pause/words.ts';
import { resumeExpired } from '#server/operations/pause/expiry.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';
import { print, printJson, report } from './output.ts';
import { clusterOptions, openClient, outputOption, resolveTarget, targetCommand } from './target.ts';

interface Options {
  switch?: string;
  reason?: string;
  for?: string;
  withParent?: boolean;
  expired?: boolean;
  yes?: boolean;
  output?: 'json';
}

const STATE_NOTES: Record<string, string> = { requested: 'not confirmed yet', confirmed: 'confirmed' };

const EXPIRY_NOTE =
  'When the pause ends, manual changes may be reverted with nobody watching. ' +
  'It ends only while your dashboard runs, or by "kadastre resume --expired".';

function pauseLines(view: SwitchView): string[] {
  const { id, pause } = view;
  if (!pause) return [];
  const since = pause.since ? ` since ${pause.since}` : '';
  const reason = pause.reason ? `: ${JSON.stringify(pause.reason)}` : '';
  const until = pause.until ? ` until ${pause.until}` : '';
  const notes = [id, STATE_NOTES[pause.state], pause.overdue && 'overdue'].filter(Boolean).join(', ');
  return [`${describePause(view, pause)}${since}${until} (${notes})${reason}`];
}

function parseDuration(text: string): string {
  try {
    endOf(text, Date.now());
    return text;
  } catch (error) {
    throw isFailure(error) ? new InvalidArgumentError(error.message) : error;
  }
}

async function expire(command: Command, { output, yes }: Options): Promise<void> {
  const result = await resumeExpired(openClient(command), clusterOptions(command).namespace, Date.now(), {
    confirm: yes,
  });
  for (const warning of result.warnings) report(`warning: ${warning}`);
  for (const failure of result.failures) report(`error: ${failure}`);
  if (result.failures.length > 0) process.exitCode = 1;
  if (output === 'json') return printJson(result);
  for (const { on, id } of result.resumed) print(`${describeRef(on)}: resumed (${id})`);
  if (result.resumed.length + result.failures.length === 0) report('No pause was found to be due.');
}

/** Every pause that is in force afterwards, whoever made it. */
function show(ref: ObjectRef, result: Reconciliation, { output }: Options): void {
  for (const warning of result.warnings) report(`warning: ${warning}`);
  if (output === 'json') return printJson(result);
  const lines = result.switches.flatMap(pauseLines);
  for (const line of lines.length > 0 ? lines : ['not paused']) print(`${describeRef(ref)}: ${line}`);
}

export function pauseCommand(): Command {
  return targetCommand('pause')
    .description("stop an object's own work, or protect it from what reconciles it")
    .option('--reason <text>', 'why, for whoever finds it paused')
    .option('--switch <id>', 'the switch to use, such as flux-suspend, in place of the narrowest')
    .option('--for <duration>', 'end it this long from now: 30m, 2h, 7d, or forever', parseDuration)
    .option('--with-parent', 'also pause a parent that would undo this pause')
    .option('--yes', 'go ahead with a switch that does harm, or if admission changes more than the switch')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const options = this.opts<Options>();
      const { client, ref } = await resolveTarget(this);
      const request = {
        switch: options.switch,
        reason: options.reason,
        for: options.for,
        confirm: options.yes,
        withParent: options.withParent,
      };
      const result = await pauseObject(client, ref, request);
      show(ref, result, options);
      if (options.for && result.switches.some(({ pause }) => pause?.until)) report(EXPIRY_NOTE);
    });
}

export function resumeCommand(): Command {
  return targetCommand('resume', { optional: true })
    .description('put back what a pause changed')
    .option('--switch <id>', "lift only this switch, in place of all the object's pauses")
    .addOption(
      new Option(
        '--expired',
        "resume anyone's pauses that are due, in all namespaces or that of -n",
      ).conflicts('switch'),
    )
    .option('--yes', 'go ahead if admission changes more than the switch')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const options = this.opts<Options>();
      if (options.expired && this.args.length > 0) this.error('error: --expired takes no object');
      if (options.expired) return expire(this, options);
      const { client, ref } = await resolveTarget(this);
      show(ref, await resumeObject(client, ref, { switch: options.switch, confirm: options.yes }), options);
    });
}
