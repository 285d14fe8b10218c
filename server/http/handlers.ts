import type { BodyOf, QueryOf, ReplyOf, RouteName, StreamName } from '#core/api/routes.ts';
import type { ClusterClient } from '../cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { reviewAccess } from '#server/operations/objects/access.ts';
import { listApplications, readApplication } from '#server/operations/applications/applications.ts';
import { previewReconcile, reconcileNow } from '#server/operations/applications/reconcile.ts';
import { checkBootstrap } from '../operations/bootstrap/check.ts';
import { changeObjects, undoChanges } from '#server/operations/bulk/change.ts';
import { stopRun } from '#server/operations/bulk/each.ts';
import { runCronJobs } from '#server/operations/bulk/run.ts';
import { pauseObjects, resumeObjects } from '#server/operations/bulk/switches.ts';
import { deliverCommit } from '#server/operations/commit/deliver.ts';
import { previewCommit } from '#server/operations/commit/preview.ts';
import { createObject } from '#server/operations/objects/create.ts';
import { deleteObject, previewDeletion } from '#server/operations/objects/delete.ts';
import { findByName } from '#server/operations/objects/find.ts';
import { listEvents } from '#server/operations/objects/events.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { runCronJob } from '#server/operations/edit/run.ts';
import { readRevisions } from '#server/operations/objects/revisions.ts';
import { readScaling } from '#server/operations/objects/scaling.ts';
import { readFreeze } from '#server/operations/freeze/find.ts';
import { freezeNamespace } from '#server/operations/freeze/freeze.ts';
import { thawNamespace } from '#server/operations/freeze/thaw.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { findCaughtUp, previewResume, reviewResume } from '#server/operations/pause/resume-preview.ts';
import { resumeReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { readOwnership, repairOwnership } from '#server/operations/objects/ownership.ts';
import { readObject, readSchema, revealValue } from '#server/operations/objects/read.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { readRelated } from '#server/operations/related/related.ts';
import { applyBundle } from '../operations/bundle/apply.ts';
import { deleteBundle, listBundles, readMembers } from '../operations/bundle/named.ts';
import {
  connectRepository,
  listConnections,
  removeConnection,
} from '#server/operations/source/connections.ts';
import { readRollout } from '#server/operations/objects/rollout.ts';
import { readSummary, readUsage } from '#server/operations/objects/summary.ts';
import { readSource, readSourceFile, readSourceStatus } from '#server/operations/objects/source.ts';
import { listNodePods } from '#server/operations/scheduling/evictions.ts';
import { readScheduling, readSchedulingFacts } from '#server/operations/scheduling/scheduling.ts';
import { compareObject } from '#server/operations/compare/compare.ts';
import { findUnremovable } from '../operations/survey/removals.ts';
import { readHandover } from '#server/operations/handover/handover.ts';
import { readProblems } from '#server/operations/health/problems.ts';
import { readPauses } from '#server/operations/survey/pauses.ts';
import { readLastChange } from '#server/operations/timeline/last-change.ts';
import { readNamespaceTimeline, readTimeline } from '#server/operations/timeline/read.ts';
import { setRecording } from '#server/operations/timeline/recorder.ts';
import { survey } from '../operations/survey/survey.ts';

type Handler<Name extends RouteName> = (input: {
  client: ClusterClient;
  /** The caller's client for another context. */
  clientOf: (context: string) => ClusterClient;
  query: QueryOf<Name>;
  body: BodyOf<Name>;
  /** Aborts when the caller goes away. */
  signal: AbortSignal;
}) => Name extends StreamName ? AsyncIterable<ReplyOf<Name>> : Promise<ReplyOf<Name>>;

/** One line for each route. The input has already been checked against the route's contract. */
export const handlers: { [Name in RouteName]: Handler<Name> } = {
  'GET /discovery': ({ client }) => discover(client, { fresh: true }),
  'GET /find': ({ client, query }) => findByName(client, query),
  'GET /schema': ({ client, query }) => readSchema(client, query),
  'GET /object': ({ client, query }) => readObject(client, query),
  'POST /object/reveal': ({ client, query, body }) => revealValue(client, query, body.key),
  'POST /object/edit': ({ client, query, body }) => editObject(client, query, body),
  'POST /object/change': ({ client, query, body }) => changeObject(client, query, body),
  'GET /object/revisions': ({ client, query }) => readRevisions(client, query),
  'GET /object/timeline': ({ client, query: { limit, before, ...ref } }) =>
    readTimeline(client, ref, { limit, before }),
  'GET /object/last-change': ({ client, query }) => readLastChange(client, query),
  'GET /timeline': ({ client, query }) => readNamespaceTimeline(client, query),
  'POST /timeline/recording': ({ client, body }) => setRecording(client, body.namespace, body.on),
  'GET /object/scaling': ({ client, query }) => readScaling(client, query),
  'POST /object/run': ({ client, query, body }) => runCronJob(client, query, body),
  'GET /object/ownership': ({ client, query }) => readOwnership(client, query),
  'POST /object/ownership': ({ client, query, body }) => repairOwnership(client, query, body),
  'GET /object/reconcilers': ({ client, query }) => readReconcilers(client, query),
  'POST /object/pause': ({ client, query, body }) => pauseObject(client, query, body),
  'GET /object/resumption': ({ client, query: { switch: id, ...ref } }) => previewResume(client, ref, id),
  'GET /object/caught-up': ({ client, query }) => findCaughtUp(client, query),
  'POST /objects/resumption': ({ client, body }) => reviewResume(client, body.resumes),
  'POST /object/resume': ({ client, query, body }) => resumeReviewed(client, query, body),
  'POST /objects/change': ({ client, body, signal }) => changeObjects(client, body, signal),
  'POST /objects/undo': ({ client, body, signal }) => undoChanges(client, body, signal),
  'POST /objects/run': ({ client, body, signal }) => runCronJobs(client, body, signal),
  'POST /objects/pause': ({ client, body, signal }) => pauseObjects(client, body, signal),
  'POST /objects/resume': ({ client, body, signal }) => resumeObjects(client, body, signal),
  'POST /objects/stop': async ({ body }) => stopRun(body.id),
  'GET /freeze': ({ client, query }) => readFreeze(client, query.namespace),
  'POST /freeze': ({ client, query, body }) => freezeNamespace(client, query.namespace, body),
  'POST /thaw': ({ client, query, body }) => thawNamespace(client, query.namespace, body),
  'POST /bundle/apply': ({ client, body: { files, ...options }, signal }) =>
    applyBundle(client, files, options, signal),
  'GET /repositories': ({ client }) => listConnections(client),
  'POST /repositories/connect': ({ client, body, signal }) => connectRepository(client, body, signal),
  'POST /repositories/remove': ({ client, body }) => removeConnection(client, body.url),
  'GET /applications': ({ client, query, signal }) => listApplications(client, query, signal),
  'GET /application': ({ client, query, signal }) => readApplication(client, query, signal),
  'GET /application/reconcile': ({ client, query }) => previewReconcile(client, query),
  'POST /application/reconcile': ({ client, query, body }) => reconcileNow(client, query, body),
  'GET /bundles': async ({ client, query }) => ({ bundles: await listBundles(client, query.namespace) }),
  'GET /bundle': async ({ client, query }) => ({ members: await readMembers(client, query) }),
  'POST /bundle/delete': ({ client, query, body, signal }) => deleteBundle(client, query, body, signal),
  'GET /object/comparison': ({ client, query, clientOf }) => compareObject(client, query, clientOf),
  'GET /object/related': ({ client, query, signal }) => readRelated(client, query, signal),
  'GET /object/scheduling': ({ client, query, signal }) => readScheduling(client, query, signal),
  'GET /scheduling/nodes': ({ client, query, signal }) => readSchedulingFacts(client, query, signal),
  'GET /scheduling/pods': async ({ client, query }) => ({ pods: await listNodePods(client, query.node) }),
  'GET /access': ({ client, query }) => reviewAccess(client, query),
  'GET /object/bootstrap': ({ client, query }) => checkBootstrap(client, query),
  'GET /handover': ({ client, query, signal }) => readHandover(client, query, signal),
  'GET /problems': ({ client, query, signal }) => readProblems(client, query, signal),
  'GET /survey': ({ client, query, signal }) => survey(client, query, signal),
  'GET /object/pauses': async ({ client, query }) => ({ paused: await readPauses(client, query) }),
  'GET /object/source/status': ({ client, query }) => readSourceStatus(client, query),
  'GET /object/source': ({ client, query }) => readSource(client, query),
  'GET /object/source/file': ({ client, query }) => readSourceFile(client, query),
  'POST /commit/preview': ({ client, body }) => previewCommit(client, body),
  'POST /commit': ({ client, body }) => deliverCommit(client, body),
  'GET /object/rollout': ({ client, query }) => readRollout(client, query),
  'GET /object/summary': ({ client, query }) => readSummary(client, query),
  'GET /object/usage': ({ client, query, signal }) => readUsage(client, query, signal),
  'GET /object/unremovable': async ({ client, query, signal }) => ({
    fields: await findUnremovable(client, query, signal),
  }),
  'GET /object/events': ({ client, query }) => listEvents(client, query, query.uid),
  'POST /object/create': ({ client, body }) => createObject(client, body),
  'GET /object/deletion': ({ client, query }) => previewDeletion(client, query),
  'POST /object/delete': ({ client, query, body }) => deleteObject(client, query, body.uid),
};
