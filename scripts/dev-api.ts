// The half of `npm run dev` that restarts.
import { forgeOf } from '#sandbox/gitops/forge.ts';
import type { LocalRepository } from '#sandbox/gitops/git-source.ts';
import { chooseToken, withConnected } from '#server/cli/dashboard.ts';
import { type ContextOptions, openContexts } from '#server/cluster/contexts.ts';
import { followKubeconfig } from '#server/cluster/follow-kubeconfig.ts';
import { loadConfig } from '#server/config/load.ts';
import { startServer } from '#server/http/server.ts';
import { admitOwner } from '#server/http/visitor.ts';
import { createLog } from '#server/log.ts';

const [port, options = '{}'] = process.argv.slice(2);
const given = JSON.parse(options) as ContextOptions;
const repository = given.settings?.repositories?.[0] as LocalRepository | undefined;
const settings = withConnected(loadConfig(), repository);
const contexts = openContexts({ ...given, settings });
followKubeconfig(contexts, console.error);
await startServer({
  admit: admitOwner(chooseToken(), contexts),
  forge: repository && forgeOf(repository),
  port: Number(port),
  log: createLog('info'),
});
