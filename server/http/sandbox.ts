import { type Response, Router } from 'express';
import { mergeRequest, type OpenBranches } from '#core/api/sandbox.ts';
import type { Forge } from '#sandbox/gitops/forge.ts';
import { checkedInput, readBody } from './input.ts';
import { sendJson } from './reply.ts';

/** What the page needs to merge a fix in the sandbox's own repository. */
export function sandboxRouter(forge: Forge): Router {
  const sendBranches = async (response: Response): Promise<void> =>
    sendJson(response, { branches: await forge.openBranches() } satisfies OpenBranches);
  return Router()
    .get('/branches', (_request, response) => sendBranches(response))
    .post('/merge', readBody, async (request, response) => {
      const { body } = checkedInput(request, { body: mergeRequest });
      await forge.merge(mergeRequest.parse(body).branch);
      await sendBranches(response);
    });
}
