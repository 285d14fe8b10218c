import { isFailure } from '#core/api/failure.ts';
import { type Json, type JsonObject, listAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { CORE_GROUP } from './applies.ts';
import { fail, type Finding, pass, type Reading, unread } from './findings.ts';

export const AGGREGATION_LABEL = `${CORE_GROUP}/aggregate-to-manager`;
const VERBS = ['create', 'delete', 'get', 'list', 'patch', 'update', 'watch'];

/** The core controller's own role has every resource of these groups. */
export const needsGrant = (group: string): boolean =>
  !['bootstrap', 'controlplane', 'infrastructure'].some((each) => group === `${each}.${CORE_GROUP}`);

function allows(rule: Json, wanted: Record<'apiGroups' | 'resources' | 'verbs', string>): boolean {
  return (
    listAt(rule, 'resourceNames').length === 0 &&
    Object.entries(wanted).every(([key, value]) =>
      listAt(rule, key).some((each) => each === value || each === '*'),
    )
  );
}

/** `roles` are the ClusterRoles with the aggregation label, which add up. */
export function coreHasAccess(group: string, plurals: string[], roles: Reading<JsonObject[]> = []): Finding {
  if (!needsGrant(group)) return pass(`The core controller's own role covers ${group}.`);
  if (isFailure(roles)) return unread('ClusterRoles', roles);
  const granting = (resources: string, verbs: string): JsonObject | undefined =>
    roles.find((role) =>
      listAt(role, 'rules').some((rule) => allows(rule, { apiGroups: group, resources, verbs })),
    );
  const gaps = plurals.flatMap((plural) => {
    const missing = VERBS.filter((verb) => !granting(plural, verb));
    return missing.length > 0 ? `${missing.join(', ')} on ${plural}` : [];
  });
  const reader = granting(plurals[0] ?? '', 'get');
  const role = reader && refOf(reader);
  if (gaps.length === 0)
    return pass(`Aggregated ClusterRoles give the core controller ${plurals.join(' and ')}.`, role);
  return fail(
    `No aggregated ClusterRole gives the core controller ${gaps.join('; or ')}.`,
    `Grant these in ${group}, by a ClusterRole with the label ${AGGREGATION_LABEL}: "true".`,
    role,
  );
}
