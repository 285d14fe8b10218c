import { Failure } from '#core/api/failure.ts';
import type { ContextOptions } from '../cluster/contexts.ts';
import { loadKubeconfig, namespaceOf, resolveCluster } from '#server/cluster/kubeconfig/kubeconfig.ts';
import { podSite } from './pod.ts';
import type { Site } from './sole-context.ts';

/** The cluster that a team is served. There is only one, so that no token is shown to a cluster that it is not for. */
export function findSite(options: Pick<ContextOptions, 'kubeconfig' | 'context' | 'namespace'>): Site {
  const config = loadKubeconfig(options.kubeconfig);
  if (config.context.size === 0) {
    const site = options.kubeconfig === undefined && podSite(options);
    if (site) return site;
    throw new Failure('not-found', '--team needs a cluster. Run it in a Pod, or give it a kubeconfig.');
  }
  const context = options.context ?? config.current;
  if (context === undefined) {
    throw new Failure('not-found', 'The kubeconfig has no current context. Choose one with --context.');
  }
  const cluster = resolveCluster(config, context);
  // Tokens are not sent in the clear, and whatever answers without one (kubectl proxy) acts as someone else.
  if (!cluster.server?.startsWith('https://')) {
    throw new Failure('invalid', `--team needs an https address for the cluster of "${context}".`);
  }
  return { context, namespace: options.namespace ?? namespaceOf(config, context), cluster };
}
