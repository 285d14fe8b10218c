import { expose } from 'comlink';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import { blame } from '#core/blame/blame.ts';
import { packMarks } from '#core/blame/packed.ts';
import { sourceLinesOf } from '#core/blame/source-lines.ts';
import { hasLanded } from '#core/draft/landed.ts';
import { overwrittenSince } from '#core/draft/overwritten.ts';
import { reverseOf, takeValueAs, textOnLive, textWithout, toggleValue } from '#core/draft/rewrite-draft.ts';
import { stepsOf } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { mapYaml } from '#core/yaml/source-map.ts';

/** Undefined while the text is not valid YAML. */
function marksOf(text: string, viewAsJson: string): string | undefined {
  try {
    return packMarks(blame(text, JSON.parse(viewAsJson) as ObjectView));
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}

function lineOf(text: string, shape: Shape, path: FieldPath): number {
  const { value, lineNear } = mapYaml(text);
  return lineNear(stepsOf(value, shape, path));
}

const jobs = {
  marksOf,
  sourceLinesOf,
  lineOf,
  textWithout,
  textOnLive,
  reverseOf,
  toggleValue,
  takeValueAs,
  hasLanded,
  overwrittenSince,
};
export type YamlJobs = typeof jobs;

expose(jobs);
