import type { Change } from '#core/api/edit.ts';
import type { ManualField, ManualFinding } from '#core/api/survey.ts';
import type { Removal } from '#core/survey/actions.ts';
import { call } from '#web/api/call.ts';
import { inWorker } from '#web/shared/editing/in-worker.ts';

/** A survey has no values, so they are read now. What Git already has is left out. */
export async function patchFor(context: string, finding: ManualFinding): Promise<string> {
  const view = await call(context, 'GET /object', { query: finding.ref });
  const fields = finding.fields.filter(({ shared }) => !shared);
  return inWorker((jobs) => jobs.patchForGit(view, finding, fields));
}

/** A dry run, with the request that approves just what it showed. */
export async function previewRemoval(
  context: string,
  finding: ManualFinding,
  field: ManualField,
): Promise<Removal & { changes: Change[] }> {
  const query = finding.ref;
  const view = await call(context, 'GET /object', { query });
  const { request, warnings } = await inWorker((jobs) => jobs.removalOf(view, finding, [field]));
  const preview = await call(context, 'POST /object/edit', { query, body: { ...request, dryRun: true } });
  return {
    request: { ...request, take: preview.changes.map(({ id }) => id) },
    changes: preview.changes,
    warnings: [...warnings, ...preview.warnings, ...(preview.restart ? [preview.restart] : [])],
  };
}
