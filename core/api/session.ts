import { z } from 'zod';

const contextInfo = z.object({
  name: z.string(),
  namespace: z.string(),
  readOnly: z.boolean(),
  protected: z.boolean().describe('Whether the browser asks before each write'),
  sandbox: z.boolean(),
});
export type ContextInfo = z.infer<typeof contextInfo>;

/** The reply to GET /api/v1/contexts. */
export const session = z.object({
  contexts: z.array(contextInfo),
  current: z.string().optional(),
  problem: z.string().optional().describe('Why the kubeconfig could not be read again'),
  user: z.string().optional().describe('Who the cluster takes the caller for. Only when serving a team'),
});
export type Session = z.infer<typeof session>;

/** A kubeconfig may name a context "", which fits in no URL and no sentence. */
export function contextName(written: string): string {
  return written || '(unnamed)';
}
