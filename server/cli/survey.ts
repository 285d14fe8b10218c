import { Command } from 'commander';
import { NO_SURVEY, type Survey, withEvent } from '#core/survey/result.ts';
import { survey } from '../operations/survey/survey.ts';
import { print, printJson, report, reportUnread } from './output.ts';
import { formatSurvey } from './survey-format.ts';
import { openClient, outputOption } from './target.ts';

interface Options {
  allNamespaces?: boolean;
  secrets?: boolean;
  output?: 'json';
}

const progressOf = ({ objects, kindsDone, kinds }: Survey): string =>
  `${objects} objects in ${kindsDone} of ${kinds} kinds`;

function showProgress(text: string): void {
  if (!process.stderr.isTTY) return;
  process.stderr.cursorTo(0);
  process.stderr.write(text);
  process.stderr.clearLine(1);
}

export function surveyCommand(): Command {
  return new Command('survey')
    .description('find pauses, and manual changes to what a GitOps tool, Helm or a bundle manages')
    .option('-A, --all-namespaces', 'the whole cluster, in place of one namespace')
    .option('--secrets', 'look at Secrets too; no value is shown')
    .addOption(outputOption())
    .action(async function (this: Command) {
      const { allNamespaces, secrets, output } = this.opts<Options>();
      const client = openClient(this);
      const namespace = allNamespaces ? undefined : client.namespace;
      let result = NO_SURVEY;
      try {
        for await (const event of survey(client, {
          namespace,
          secrets: secrets ? 'true' : 'false',
          isOnlyScan: true,
        })) {
          result = withEvent(result, event);
          showProgress(progressOf(result));
        }
      } finally {
        showProgress('');
      }
      if (output === 'json') printJson(result);
      else print(formatSurvey(result, Date.now()));
      report(
        `Surveyed ${result.objects} objects in ${namespace ? `namespace ${namespace}` : 'the cluster'}.`,
      );
      reportUnread(result.unread);
      // Having seen nothing is not the same as having found nothing.
      if (result.objects === 0 && result.unread.length >= result.kinds) process.exitCode = 1;
    });
}
