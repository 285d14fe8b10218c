import { Command } from 'commander';
import type { BootstrapReport, Check } from '#core/api/bootstrap.ts';
import { firstFailure } from '#core/bootstrap/findings.ts';
import { stateOfStep, type StepState } from '#core/bootstrap/steps.ts';
import { describeRef } from '#core/object/identity.ts';
import { checkBootstrap } from '../operations/bootstrap/check.ts';
import { oneLine, print, printJson } from './output.ts';
import { outputOption, resolveTarget, targetCommand } from './target.ts';

export function checkCommand(): Command {
  const bootstrap = targetCommand('bootstrap')
    .description(
      "check a provider's CRD, a config, a Machine or a Cluster against Cluster API's bootstrap contract, and exit 1 if a check fails",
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

const LABELS: Record<StepState, string> = { pass: 'PASS', warn: 'WARN', fail: 'FAIL', waiting: 'WAIT' };

function formatChecks(checks: Check[], stateOf = ({ result }: Check): StepState => result): string[] {
  const width = Math.max(...checks.map(({ id }) => id.length));
  return checks.flatMap((check, index) => {
    const { id, message, fix } = check;
    const state = stateOf(check);
    const head = `${LABELS[state]}  ${id.padEnd(width)}  `;
    const found = message === checks[index - 1]?.message ? 'The same.' : oneLine(message);
    return [
      head + found,
      ...(fix && state !== 'waiting' ? [`${' '.repeat(head.length)}Fix: ${oneLine(fix)}`] : []),
    ];
  });
}

function formatReport({ subject, contract, checks, machines = [] }: BootstrapReport): string {
  const lines = formatChecks(checks, subject === 'machine' ? (step) => stateOfStep(step, checks) : undefined);
  const stuck = machines.flatMap((machine) => {
    const step = firstFailure(machine.checks);
    return step ? ['', describeRef(machine.ref), ...formatChecks([step])] : [];
  });
  return [...(contract ? [`Contract ${contract}`] : []), ...lines, ...stuck].join('\n');
}
