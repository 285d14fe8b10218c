import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { z } from 'zod';
import { Failure, isFailure, type Problem } from '#core/api/failure.ts';
import { mapYaml, type SourceMap } from '#core/yaml/source-map.ts';
import { type Config, configSchema } from './schema.ts';

/** Reads the file that is named, which must exist, or else the user's own, which need not. */
export function loadConfig(flag?: string, env = process.env): Config {
  const named = flag ?? (env.KADASTRE_CONFIG || undefined);
  const file = named ?? join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'kadastre', 'config.yaml');
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' && named === undefined) return {};
    throw new Failure('invalid', `Cannot read the config file ${file}: ${message}`);
  }
  return parseConfig(file, text);
}

function parseConfig(file: string, text: string): Config {
  const refusal = (problems: Problem[]): Failure => {
    const lines = problems.map(({ line = 1, message }) => `  ${file}:${line}: ${message}`);
    return new Failure('invalid', ['The config file is not valid.', ...lines].join('\n'));
  };
  let source: SourceMap;
  try {
    source = mapYaml(text);
  } catch (error) {
    throw isFailure(error) ? refusal(error.details.problems ?? [error]) : error;
  }
  // A context that is named twice would lose its first settings, which may be the ones that protect it.
  if (source.warnings.length > 0) throw refusal(source.warnings);
  const { data, error } = configSchema.safeParse(source.value ?? {});
  if (error) throw refusal(error.issues.flatMap((issue) => problemsOf(issue, source)));
  return data;
}

function problemsOf(issue: z.core.$ZodIssue, source: SourceMap): Problem[] {
  const path = issue.path.map(String);
  const places = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...path, key]) : [path];
  return places.map((steps) => ({
    line: source.lineNear(steps),
    message: `${steps.join('.') || 'The file'} ${issue.message}.`,
  }));
}
