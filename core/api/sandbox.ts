import { z } from 'zod';

/** The body of POST /api/v1/sandbox/merge. The sandbox's routes exist only while one runs, and serve its guide. */
export const mergeRequest = z.strictObject({ branch: z.string() });

/** The reply to that, and to GET /api/v1/sandbox/branches. */
export interface OpenBranches {
  /** Those that main lacks, newest first. */
  branches: string[];
}
