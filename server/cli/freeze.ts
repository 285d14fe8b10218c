import { Command } from 'commander';
import type { Freeze, FreezePlan, FreezeStep } from '#core/api/freeze.ts';
import { describeReverts } from '#core/forecast/resumption.ts';
import { describePart, describeReach, NOT_PEOPLE, shortfallOf, STEP_STATES } from '#core/freeze/words.ts';
import { describeRef } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { freezeNamespace } from '#server/operations/freeze/freeze.ts';
import { thawNamespace } from '#server/operations/freeze/thaw.ts';
import { print, printJson, report } from './output.ts';
import { EXPIRY_NOTE, explain, parseDuration, showPreview } from './pause.ts';
import { clusterOptions, openClient, outputOption } from './target.ts';

interface Options {
  reason?: string;
  for?: string;
  dryRun?: boolean;
  ifSafe?: boolean;
  yes?: boolean;
  output?: 'json';
}

/** The context's namespace is too easy to mistake for one that is meant. */
function clientInNamespace(command: Command): ClusterClient {
  if (!clusterOptions(command).namespace) command.error('error: name the namespace with -n');
  return openClient(command);
}

function stepLines(step: FreezeStep, namespace: string): string[] {
  const state = step.error ? `not paused: ${step.error}` : STEP_STATES[step.state];
  const notes = [describePart(step, namespace), describeReach(step, namespace)].filter(Boolean);
  return [`${describeRef(step.on)}: ${state} (${step.switch})`, `  ${notes.join(' ')}`];
}

function planLines({ steps, unpausable }: FreezePlan, namespace: string): string[] {
  return [
    ...steps.flatMap((step) => stepLines(step, namespace)),
    ...unpausable.flatMap(({ ref, why }) => [`${describeRef(ref)}: cannot be paused`, `  ${why}`]),
  ];
}

function describeFreeze({ by, since, until, reason, missing }: Freeze, namespace: string): string {
  const terms = `${until ? ` until ${until}` : ''}${reason ? `: ${JSON.stringify(reason)}` : ''}`;
  return `${namespace} is ${missing > 0 ? 'partly ' : ''}frozen by ${by} since ${since}${terms}`;
}

async function freeze(this: Command): Promise<void> {
  const { reason, for: length, dryRun, yes, output } = this.opts<Options>();
  const client = clientInNamespace(this);
  const { namespace } = client;
  const request = { reason, for: length, confirm: yes, dryRun };
  const result = await freezeNamespace(client, namespace, request).catch(async (error: unknown) => {
    // The plan shows what a yes would mean, and how far the freeze got.
    const plan = await freezeNamespace(client, namespace, { dryRun: true }).catch(() => undefined);
    for (const line of plan ? planLines(plan, namespace) : []) report(line);
    throw error;
  });

  for (const warning of result.warnings) report(`warning: ${warning}`);
  for (const { what, message } of result.unread) report(`warning: could not read ${what}: ${message}`);
  if (output === 'json') printJson(result);
  else {
    for (const line of planLines(result, namespace)) print(line);
    if (result.freeze) print(describeFreeze(result.freeze, namespace));
  }
  report(NOT_PEOPLE);
  if (result.freeze?.until) report(EXPIRY_NOTE);
  const shortfall = shortfallOf(result, namespace);
  if (shortfall) report(`${dryRun ? 'warning' : 'error'}: ${shortfall}`);
  if (shortfall && !dryRun) process.exitCode = 1;
}

async function thaw(this: Command): Promise<void> {
  const options = this.opts<Options>();
  const { dryRun, ifSafe, yes, output } = options;
  const client = clientInNamespace(this);
  const { namespace } = client;
  const request = { dryRun, confirm: yes, reviewed: ifSafe ? [] : undefined };
  const result = await thawNamespace(client, namespace, request).catch(explain);
  for (const failure of result.failures) report(`error: ${failure}`);
  if (result.failures.length > 0) process.exitCode = 1;
  if (!result.freeze) report(`${namespace} is not frozen.`);
  if (dryRun) return showPreview(result, options);

  for (const warning of result.warnings) report(`warning: ${warning}`);
  for (const line of describeReverts(result)) report(line);
  if (output === 'json') return printJson(result);
  for (const { on, id } of result.lifts) print(`${describeRef(on)}: resumed (${id})`);
  if (result.freeze && result.failures.length === 0) print(`${namespace} is thawed`);
}

export function freezeCommand(): Command {
  return new Command('freeze')
    .description('pause all that reconciles the namespace of -n; people can still write')
    .option('--reason <text>', 'why, for whoever finds it frozen')
    .option('--for <duration>', 'end it this long from now: 30m, 2h, 7d, or forever', parseDuration)
    .option('--dry-run', 'show the plan, and change nothing')
    .option('--yes', 'go ahead if it reaches other namespaces, or admission changes more than a switch')
    .addOption(outputOption())
    .action(freeze);
}

export function thawCommand(): Command {
  return new Command('thaw')
    .description('lift the freeze of the namespace of -n, and no other pause')
    .option('--dry-run', 'show what would be lifted and reverted, and change nothing')
    .option('--if-safe', 'exit 1 and leave the freeze if a change would be reverted, or might be')
    .option('--yes', 'go ahead if admission changes more than a switch')
    .addOption(outputOption())
    .action(thaw);
}
