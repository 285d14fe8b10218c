import { setTimeout as sleep } from 'node:timers/promises';
import { loadConfig } from '../config/load.ts';
import { listen, startServer } from '../http/server.ts';
import { createLog } from '../log.ts';
import { isLoopback } from '../loopback.ts';
import { createMembers } from '../team/members.ts';
import { metricsServer } from '../team/metrics.ts';
import { findServedContext } from '#server/team/served-context.ts';
import { type ServeOptions, stopSignal, WEB_ROOT } from './dashboard.ts';
import { print } from './output.ts';
import type { ClusterOptions } from './target.ts';

/** The chart's terminationGracePeriodSeconds allows for this and the delay. */
const GRACE_MS = 20_000;

const EXPOSURE_WARNING =
  "Other machines can reach Kadastre, and its traffic is not encrypted. Users' Kubernetes tokens travel in it, " +
  'so put a proxy in front that adds TLS. Browsers must use a name given with --public-name.';

/** Serves until the process is told to stop. It has no identity of its own, and so resumes no timed pause. */
export async function serveTeam(options: ServeOptions, cluster: ClusterOptions): Promise<void> {
  const { host, port, basePath, readOnly, publicName: publicNames, shutdownDelay = 0 } = options;
  const log = createLog(options.logLevel ?? 'info');
  const served = findServedContext(cluster);
  const members = createMembers(served, { settings: loadConfig(cluster.config), readOnly });
  const { admit } = members;
  const server = await startServer({
    admit,
    team: true,
    host,
    port,
    basePath,
    publicNames,
    log,
    webRoot: WEB_ROOT,
  });
  try {
    const metricsPort =
      options.metricsPort === undefined
        ? undefined
        : await listen(metricsServer(server, members), host, options.metricsPort, '--metrics-port');
    const stopped = stopSignal();
    if (!isLoopback(host)) log.warn({ host }, EXPOSURE_WARNING);
    log.info({ url: server.url, context: served.context, metricsPort, readOnly }, 'ready');
    print(server.url);

    await stopped;
    // Requests keep coming until every proxy has learnt that this replica is going.
    server.traffic.ready = false;
    log.info('stopping');
    await sleep(shutdownDelay * 1000);
    if (await server.drain(GRACE_MS)) log.info('stopped');
    else log.warn('stopped with requests unfinished');
  } finally {
    await server.close();
  }
  // A watch that is backing off must not delay the end.
  process.exit(0);
}
