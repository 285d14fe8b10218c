import { Command } from 'commander';
import { USUAL_SHIFT } from '#core/handover/report.ts';
import { readHandover } from '#server/operations/handover/handover.ts';
import { print, printJson, reportUnread } from './output.ts';
import { openClient, outputOption } from './target.ts';

interface Options {
  allNamespaces?: boolean;
  since: string;
  secrets?: boolean;
  output?: 'json';
}

export function handoverCommand(): Command {
  return new Command('handover')
    .description('write a Markdown report for the next person on call')
    .option('-A, --all-namespaces', 'the whole cluster, in place of one namespace')
    .option('--since <duration>', 'how far back to list changes', USUAL_SHIFT)
    .option('--secrets', 'look at Secrets too; no value is shown')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const { allNamespaces, since, secrets, output } = this.opts<Options>();
      const client = openClient(this);
      const handover = await readHandover(client, {
        namespace: allNamespaces ? undefined : client.namespace,
        since,
        secrets: secrets ? 'true' : 'false',
        isOnlyScan: true,
      });
      if (output === 'json') printJson(handover);
      else print(handover.markdown);
      reportUnread(handover.unread);
    });
}
