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
      new Option('--record <namespace>', 'record every change in this namespace; may be repeated')
        .argParser(addNamespace)
        .conflicts('team'),
    )
    .option('--base-path <path>', 'the path to serve under, such as /kadastre', parseBasePath, '/')
    .addOption(
      new Option('--team', 'serve many users, each with their own Kubernetes token').conflicts('sandbox'),
    )
    .option('--metrics-port <number>', 'with --team, serve Prometheus metrics on this port', parsePort)
    .option('--shutdown-delay <seconds>', 'with --team, keep serving this long after SIGTERM', parseSeconds)
    .addOption(
      new Option(
        '--log-level <level>',
        'info also logs each request (default: warn, or info with --team)',
      ).choices(['silent', 'error', 'warn', 'info']),
    )
    .action(async (options: ServeOptions, command: Command) => {
      const [word] = command.args;
      if (word !== undefined)
        command.error(`error: unknown command '${word}', or an option before it is not its own`);
      const cluster = clusterOptions(command);
      if (options.sandbox && (cluster.kubeconfig !== undefined || cluster.context !== undefined)) {
        command.error('error: --sandbox cannot be used with --kubeconfig or --context');
      }
      if (!options.team && (options.metricsPort ?? options.shutdownDelay) !== undefined) {
        command.error('error: --metrics-port and --shutdown-delay need --team');
      }
      // Other commands start faster without the server.
      if (options.team) return (await import('./team.ts')).serveTeam(options, cluster);
      const { serveDashboard } = await import('./dashboard.ts');
      await serveDashboard(options, cluster);
    });
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

function addNamespace(text: string, earlier: string[] = []): string[] {
  if (text.trim()) return [...earlier, text];
  throw new InvalidArgumentError('The namespace is empty.');
}

function parseSeconds(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 300) return Number(text);
  throw new InvalidArgumentError('It is a number of seconds from 0 to 300.');
}

/** Only characters that mean nothing in a route pattern or in HTML. The result ends in a slash. */
function parseBasePath(text: string): string {
  const path = text.endsWith('/') ? text : `${text}/`;
  if (/^\/([\w~-][\w.~-]*\/)*$/.test(path)) return path;
  throw new InvalidArgumentError(
    'A base path is like /tools/kadastre: letters, digits and . _ ~ - between slashes.',
  );
}

/** To Node, an empty address means every address. */
function parseHost(text: string): string {
  if (text.trim()) return text.replace(/^\[(.*)\]$/, '$1');
  throw new InvalidArgumentError('The address is empty.');
}
