import { Command } from 'commander';
import type { Problem } from '#core/api/health.ts';
import { describeRef } from '#core/object/identity.ts';
import { readProblems } from '#server/operations/health/problems.ts';
import { ageOf, print, printJson, reportUnread, table } from './output.ts';
import { openClient, outputOption } from './target.ts';

const HEAD = ['OBJECT', 'PROBLEM', 'PODS', 'FOR', 'CAUSE'];

const rowOf = ({ object, label, pods, since, message }: Problem): (string | undefined)[] => [
  describeRef(object),
  label,
  pods && `${pods.affected} of ${pods.total}`,
  ageOf(since, Date.now()),
  message,
];

export function problemsCommand(): Command {
  return new Command('problems')
    .description('list what needs attention, worst first, with the cause')
    .option('-A, --all-namespaces', 'the whole cluster, in place of one namespace')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const { allNamespaces, output } = this.opts<{ allNamespaces?: boolean; output?: 'json' }>();
      const client = openClient(this);
      const namespace = allNamespaces ? undefined : client.namespace;
      const { problems, unread } = await readProblems(client, { namespace });
      const where = namespace ? `namespace ${namespace}` : 'the cluster';
      if (output === 'json') printJson({ problems, unread });
      else if (problems.length > 0) print(table([HEAD, ...problems.map(rowOf)]));
      else print(`No problems found in ${unread.length > 0 ? `what could be read of ${where}` : where}.`);
      reportUnread(unread);
    });
}
