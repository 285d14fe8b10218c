import type { Command } from 'commander';
import type { ObjectRef } from '#core/api/common.ts';
import type { Reconciliation, SwitchView } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import { describePause } from '#core/reconcilers/words.ts';
import { pauseObject, resumeObject } from '../operations/pause.ts';
import { print, printJson, report } from './output.ts';
import { outputOption, resolveTarget, targetCommand } from './target.ts';

interface Options {
  switch?: string;
  reason?: string;
  yes?: boolean;
  output?: 'json';
}

function pauseLines(view: SwitchView): string[] {
  const { id, pause } = view;
  if (!pause) return [];
  const since = pause.since ? ` since ${pause.since}` : '';
  const reason = pause.reason ? `: ${JSON.stringify(pause.reason)}` : '';
  return [`${describePause(view, pause)}${since} (${id})${reason}`];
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
    .option('--yes', 'go ahead with a switch that does harm')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const options = this.opts<Options>();
      const { client, ref } = await resolveTarget(this);
      const request = { switch: options.switch, reason: options.reason, confirm: options.yes };
      show(ref, await pauseObject(client, ref, request), options);
    });
}

export function resumeCommand(): Command {
  return targetCommand('resume')
    .description('put back what a pause changed')
    .option('--switch <id>', "lift only this switch, in place of all the object's pauses")
    .addOption(outputOption())
    .action(async function (this: Command) {
      const options = this.opts<Options>();
      const { client, ref } = await resolveTarget(this);
      show(ref, await resumeObject(client, ref, { switch: options.switch }), options);
    });
}
