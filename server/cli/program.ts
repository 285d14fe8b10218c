import { Command, CommanderError } from 'commander';
import { Failure } from '#core/api/failure.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import manifest from '../../package.json' with { type: 'json' };
import { applyCommand } from './apply.ts';
import { blameCommand } from './blame.ts';
import { checkCommand } from './check.ts';
import { commitCommand } from './commit.ts';
import { examplesOf } from './examples.ts';
import { freezeCommand, thawCommand } from './freeze.ts';
import { handoverCommand } from './handover.ts';
import { harmless, report } from './output.ts';
import { pauseCommand, resumeCommand } from './pause.ts';
import { serveCommand } from './serve.ts';
import { problemsCommand } from './problems.ts';
import { timelineCommand } from './timeline.ts';
import { sourceCommand } from './source.ts';
import { surveyCommand } from './survey.ts';
import { addClusterOptions } from './target.ts';

const COMMANDS: (() => Command)[] = [
  serveCommand,
  blameCommand,
  sourceCommand,
  commitCommand,
  pauseCommand,
  resumeCommand,
  freezeCommand,
  thawCommand,
  problemsCommand,
  timelineCommand,
  surveyCommand,
  handoverCommand,
  applyCommand,
  checkCommand,
];

/** Runs one command line. A command that fails without throwing sets `process.exitCode` itself. */
export async function run(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      report(`error: ${describeError(error)}`);
      process.exitCode = 1;
    }
  }
}

function createProgram(): Command {
  const program = new Command('kadastre')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('Run with --help to see the usage.')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(harmless(text)) });
  addClusterOptions(program);

  for (const create of COMMANDS) {
    const command = create().copyInheritedSettings(program);
    for (const child of command.commands) child.copyInheritedSettings(program);
    for (const each of [command, ...command.commands]) each.addHelpText('after', examplesOf(command.name()));
    const isDefault = create === serveCommand;
    // With serving as the default, a mistyped command arrives there as an argument.
    program.addCommand(command.allowExcessArguments(isDefault), { isDefault });
    if (isDefault) program.addHelpText('after', () => `\nOptions of serve:\n${optionsHelp(command)}`);
  }
  return program.addHelpText('after', `${examplesOf()}\n\nExit status: 0 done, 1 failed, 2 wrong usage.`);
}

function optionsHelp(command: Command): string {
  const help = command.createHelp();
  const width = help.longestOptionTermLength(command, help);
  return command.options
    .map((option) => help.formatItem(help.optionTerm(option), width, help.optionDescription(option), help))
    .join('\n');
}

/** A failure's own message is shown in the page too, so it names no flag. */
const flagsFor = (failure: Failure): string[] => [
  ...(failure.details.confirmable ? ['Add --yes to go ahead.'] : []),
  // A clone stands for the object's own repository, and not for a remote base.
  ...(failure.details.connect && !(failure instanceof Unrenderable)
    ? ["Do that on the object's page, or, if it is Git, name your clone with --clone."]
    : []),
];

function describeError(error: unknown): string {
  if (!(error instanceof Failure))
    return `Kadastre met a bug. ${error instanceof Error ? error.stack : String(error)}`;
  const problems = (error.details.problems ?? []).filter(({ message }) => !error.message.includes(message));
  const lines = problems.map(({ line, pointer, message }) => {
    const place = line === undefined ? pointer : `line ${line}`;
    return `  ${place ? `${place}: ` : ''}${message}`;
  });
  return [[error.message, ...flagsFor(error)].join(' '), ...lines].join('\n');
}
