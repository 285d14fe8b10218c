import type { Command } from 'commander';
import { readObject } from '#server/operations/objects/read.ts';
import { formatBlame } from './blame-format.ts';
import { outputOption, resolveTarget, targetCommand } from './target.ts';
import { printJson } from './output.ts';

export function blameCommand(): Command {
  const command = targetCommand('blame')
    .description('show who owns each line of an object')
    .addOption(outputOption());
  return command.action(async () => {
    const { client, ref } = await resolveTarget(command);
    const view = await readObject(client, ref);
    if (command.opts<{ output?: 'json' }>().output) return printJson(view);
    const colour = process.stdout.isTTY && process.stdout.hasColors();
    // Not print(), which would escape the colours. formatBlame makes the cluster's text harmless.
    process.stdout.write(formatBlame(view, { colour, now: Date.now() }));
  });
}
