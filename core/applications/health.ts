import type { Member, Standing } from '#core/api/applications.ts';
import type { Problem } from '#core/api/health.ts';
import { healthIn, healthOf } from '#core/health/health.ts';
import { type JsonObject, omit } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';

/** An object that does not say how it is, such as a ConfigMap, is ready by being there. */
export function asMember(object: JsonObject): Member {
  const health = healthOf(object, Date.now());
  const state = health?.state ?? 'healthy';
  return { ref: refOf(object), state, health };
}

/** Between two crashes a workload's own status is calm. Its problem, which is found from its Pods, is not. */
export function withProblem(member: Member, problem: Problem | undefined): Member {
  if (!problem || member.state === 'missing') return member;
  return { ref: member.ref, state: problem.state, health: healthIn(problem) };
}

/** Flux goes on applying the last revision that was fetched, and reports success. */
export function withFetcher(standing: Standing, fetcher: Member | undefined): Standing {
  if (standing.state !== 'healthy' || fetcher?.state !== 'failing') return standing;
  const message = `${nameOf(fetcher.ref)} fails, so no new revision arrives. ${fetcher.health?.message ?? ''}`;
  return { ...standing, state: 'warning', message };
}

/** An application's own state, by the rules for any object, and by what its tool knows beyond them. */
export function standingOf(application: JsonObject, told: Partial<Standing>): Standing {
  const now = Date.now();
  // Without its spec it is not "suspended", which would hide how its last run ended.
  const lastRun = healthOf(omit(application, ['spec']), now);
  if (lastRun?.state === 'failing') return { ...told, state: 'failing', message: lastRun.message };
  if (told.state) return { ...told, state: told.state };
  if (!lastRun)
    return { ...told, state: 'progressing', message: 'Its controller has not reported on it yet.' };
  const {
    state,
    label,
    message = `Its controller reports it as ${label}.`,
  } = healthOf(application, now) ?? lastRun;
  return state === 'healthy' || state === 'suspended'
    ? { ...told, state: 'healthy' }
    : { ...told, state, message };
}
