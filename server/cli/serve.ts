import { Command, InvalidArgumentError, Option } from 'commander';
import type { ServeOptions } from './dashboard.ts';
import { clusterOptions } from './target.ts';

export function serveCommand(): Command {
  return new Command('serve')
    .description('serve the dashboard and print its URL (the default)')
    .option('--sandbox', 'use a throwaway local cluster with a sample application')
    .option('--port <number>', 'the port, or 0 for any (default: 7373 if it is free)', parsePort)
    .option('--host <address>', 'the address to listen on', parseHost, '127.0.0.1')
    .option('--public-name <name...>', 'the host names that browsers use, when not on loopback')
    .option('--no-open', 'do not open a browser')
    .option('--read-only', 'refuse every change; previews still work')
    .addOption(
      new Option('--log-level <level>', 'info also logs each request')
        .choices(['silent', 'error', 'warn', 'info'])
        .default('warn'),
    )
    .action(async (options: ServeOptions, command: Command) => {
      const [word] = command.args;
      if (word !== undefined)
        command.error(`error: unknown command '${word}', or an option before it is not its own`);
      const cluster = clusterOptions(command);
      if (options.sandbox && (cluster.kubeconfig !== undefined || cluster.context !== undefined)) {
        command.error('error: --sandbox cannot be used with --kubeconfig or --context');
      }
      // Other commands start faster without the server.
      const { serveDashboard } = await import('./dashboard.ts');
      await serveDashboard(options, cluster);
    });
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

/** To Node, an empty address means every address. */
function parseHost(text: string): string {
  if (text.trim()) return text.replace(/^\[(.*)\]$/, '$1');
  throw new InvalidArgumentError('The address is empty.');
}
