import type { Access, Right } from '#core/api/access.ts';
import { dig, stringAt } from '#core/json/value.ts';
import { groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';

const REVIEWS = ['apis', 'authorization.k8s.io', 'v1', 'selfsubjectaccessreviews'];

/** The authorizer's answer. Admission may still refuse what it allows. */
export async function reviewAccess(
  client: ClusterClient,
  right: Omit<Right, 'verb'> & { verb: Right['verb'] | 'get' | 'list' },
): Promise<Access> {
  const { verb, name = '', subresource = '' } = right;
  const { apiVersion, plural, namespaced, verbs } = await findResource(client, right);
  if (!subresource && !verbs.includes(verb))
    return { allowed: false, reason: `The cluster lets nobody ${verb} ${plural}.` };

  const group = groupOf(apiVersion);
  const home = namespaced ? right.namespace || client.namespace : '';
  // A request about a Namespace is authorized as if it were made inside it.
  const namespace = group === '' && plural === 'namespaces' ? name : home;
  const resourceAttributes = { verb, group, resource: plural, subresource, namespace, name };
  const { body } = await client.request({
    method: 'POST',
    path: REVIEWS,
    body: { spec: { resourceAttributes } },
  });
  if (dig(body, 'status', 'allowed') === true) return { allowed: true };

  const what = [plural, name, subresource].filter(Boolean).join('/');
  const refusal = `You may not ${verb} ${what}${home ? ` in ${home}` : ''}.`;
  return { allowed: false, reason: [refusal, stringAt(body, 'status', 'reason')].filter(Boolean).join(' ') };
}
