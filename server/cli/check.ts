import { Command } from 'commander';
import type { BootstrapReport, Check } from '#core/api/bootstrap.ts';
import { firstFailure } from '#core/bootstrap/findings.ts';
import { describeRef } from '#core/object/identity.ts';
import { checkBootstrap } from '../operations/bootstrap/check.ts';
import { print, printJson } from './output.ts';
import { outputOption, resolveTarget, targetCommand } from './target.ts';

export function checkCommand(): Command {
  const bootstrap = targetCommand('bootstrap')
    .description(
      "check a provider's CRD, a config, a Machine or a Cluster against Cluster API's bootstrap contract",
    )
    .addOption(outputOption());
  bootstrap.action(async () => {
    const { client, ref } = await resolveTarget(bootstrap);
    const report = await checkBootstrap(client, ref);
    if (bootstrap.opts<{ output?: 'json' }>().output) printJson(report);
    else print(formatReport(report));
    if (firstFailure(report.checks)) process.exitCode = 1;
  });
  return new Command('check').description('check an object against a contract').addCommand(bootstrap);
}

/** Text from the cluster keeps to its line, so that it cannot pass for a check. */
const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ');

function formatChecks(checks: Check[]): string[] {
  const width = Math.max(...checks.map(({ id }) => id.length));
  return checks.flatMap(({ id, result, message, fix }) => {
    const head = `${result.toUpperCase()}  ${id.padEnd(width)}  `;
    return [head + oneLine(message), ...(fix ? [`${' '.repeat(head.length)}Fix: ${oneLine(fix)}`] : [])];
  });
}

function formatReport({ contract, checks, machines = [] }: BootstrapReport): string {
  const stuck = machines.flatMap((machine) => {
    const step = firstFailure(machine.checks);
    return step ? ['', describeRef(machine.ref), ...formatChecks([step])] : [];
  });
  return [...(contract ? [`Contract ${contract}`] : []), ...formatChecks(checks), ...stuck].join('\n');
}
