import express, { type Request } from 'express';
import { z } from 'zod';
import type { RouteContract } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { scanJson } from '#core/json/scan.ts';
import { parseJson } from '#core/json/text.ts';
import { describeExcess, OBJECT_LIMITS } from '#core/yaml/limits.ts';
import { ruleOf } from './input-rules.ts';

/** An edit carries two copies of a text of up to 3 MB, and escaping can double each. */
export const BODY_LIMIT_MB = 16;

/** As text, because Express's own JSON parser would round 64-bit integers. */
export const readBody = express.text({ type: () => true, limit: `${BODY_LIMIT_MB}mb`, inflate: false });

export function checkedInput(
  request: Request,
  contract: Pick<RouteContract, 'query' | 'body'>,
): { query: unknown; body: unknown } {
  // A misspelt or misplaced `dryRun` must not turn a preview into a write.
  const strict = request.method === 'POST';
  return {
    query: contract.query && check('query', contract.query, request.query, strict),
    body:
      contract.body && check('body', contract.body, parseBody(request.body as string | undefined), strict),
  };
}

/** Before parsing, which would make hundreds of megabytes of a body like `[{},{},…]`. */
function checkNodes(text: string): void {
  let nodes = 0;
  scanJson(text, (offset) => {
    const isClosing = text[offset] === ']' || text[offset] === '}';
    if (!isClosing && ++nodes > OBJECT_LIMITS.nodes)
      throw new Failure('too-large', describeExcess(OBJECT_LIMITS, 'nodes'));
  });
}

function parseBody(text = ''): unknown {
  checkNodes(text);
  try {
    return text ? parseJson(text) : {};
  } catch {
    throw new Failure('bad-request', 'The body is not valid JSON.');
  }
}

function check(part: string, schema: z.ZodType, value: unknown, strict: boolean): unknown {
  const result = (strict && schema instanceof z.ZodObject ? schema.strict() : schema).safeParse(value, {
    error: ruleOf,
  });
  if (result.success) return result.data;
  const broken = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => ({ path: path.filter((key) => typeof key !== 'symbol'), rule: message }));
  const causes = broken.map(({ path, rule }) => `${[part, ...path].join('.')}: ${rule}`);
  throw new Failure('bad-request', causes.join('; '), { broken });
}
