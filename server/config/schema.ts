import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { contextName } from '#core/api/session.ts';
import { pointer } from '#core/api/common.ts';
import type { Preset } from '#core/api/repositories.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import { matchRepository, parseRepositoryUrl } from '#core/source/url.ts';

const flag = z.boolean('must be true or false').optional();

/** A misspelt key must not leave a cluster unguarded, so unknown ones are refused. */
function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === 'unrecognized_keys' ? `is not a setting. Known here: ${known}` : `must be a map of: ${known}`,
  });
}

const contextSettings = settings({
  readOnly: flag,
  protected: flag,
  managementContext: z
    .string('must be the name of a context')
    .min(1, 'must be the name of a context')
    .optional(),
});
export type ContextSettings = z.infer<typeof contextSettings>;

const text = z.string('must be text').min(1, 'must not be empty');

const FIELD_RULE = 'must be a JSON Pointer to a label, an annotation or a field of the spec';
const field = z
  .string(FIELD_RULE)
  .regex(
    /^\/(metadata\/(labels|annotations)\/(?!kadastre~1)[^/]+|spec(\/[^/]+)+)$/,
    `${FIELD_RULE}, with ~1 for a slash in a key`,
  )
  .pipe(pointer);

const userSwitch = settings({
  id: text
    .regex(/^[a-z][a-z0-9-]*$/, 'must be lower-case letters, digits and dashes')
    .refine((id) => !SWITCHES.some((row) => row.id === id), 'is the ID of a built-in switch'),
  kinds: z.record(
    z.string(),
    z.array(text, 'must be a list of kinds'),
    'must be a map from API groups to lists of kinds',
  ),
  field,
  value: z.union([z.string(), z.boolean()], 'must be text, true or false'),
  effect: text,
  harm: text.optional(),
  confirmedBy: settings({ condition: text, status: text.optional(), reason: text.optional() }).optional(),
})
  .refine((row) => typeof row.value === 'string' || !row.field.startsWith('/metadata/'), {
    path: ['value'],
    error: 'must be in quotes, since a label or an annotation is text',
  })
  .transform((row) => ({ ...row, kind: 'stop' as const }));

/** Whether any repository could match. */
function isFetchable(pattern: string): boolean {
  const example = pattern.replace(/\*$/, 'x');
  return pattern === '*' || Boolean(parseRepositoryUrl(example) && matchRepository(pattern, example));
}

const repository = settings({
  url: text,
  clone: text.refine((path) => isAbsolute(path) || path.startsWith('~/'), 'must be a full path').optional(),
}).refine(({ url, clone }) => clone !== undefined || isFetchable(url), {
  path: ['url'],
  error: 'must be an https, http, ssh, git or file URL, whose path may end in *',
});

export const configSchema = settings({
  repositories: z.array(repository, 'must be a list of repositories').optional(),
  switches: z
    .array(userSwitch, 'must be a list of switches')
    .refine(
      (rows) => new Set(rows.map(({ id }) => id)).size === rows.length,
      'must each have an ID of their own',
    )
    .optional(),
  contexts: z
    .record(z.string(), contextSettings, 'must be a map from context names to settings')
    .transform((byName) =>
      Object.fromEntries(Object.entries(byName).map(([name, own]) => [contextName(name), own])),
    )
    .optional(),
});
export type Config = Omit<z.infer<typeof configSchema>, 'repositories'> & { repositories?: Preset[] };

export function settingsOf({ contexts = {} }: Config, context: string): ContextSettings {
  return (Object.hasOwn(contexts, context) && contexts[context]) || {};
}
