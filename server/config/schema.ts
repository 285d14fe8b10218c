import { z } from 'zod';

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

export const configSchema = settings({
  contexts: z.record(z.string(), contextSettings, 'must be a map from context names to settings').optional(),
});
export type Config = z.infer<typeof configSchema>;

export function settingsOf({ contexts = {} }: Config, context: string): ContextSettings {
  return (Object.hasOwn(contexts, context) && contexts[context]) || {};
}
