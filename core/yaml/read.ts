import type { Json } from '#core/json/value.ts';
import { mapYaml } from './source-map.ts';

export { mapYamlDocuments as readYamlDocuments } from './source-map.ts';

/** Reads one YAML or JSON document as kubectl does, or throws a Failure that names the line. */
export function readYaml(text: string): Json {
  return mapYaml(text).value;
}
