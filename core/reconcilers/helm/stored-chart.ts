import { decode, toUint8Array } from 'js-base64';
import { stringifyJson } from '#core/json/text.ts';
import { type JsonObject, listAt, objectAt, omit, stringAt } from '#core/json/value.ts';
import { type Files, isInFolder, withEdits } from '#core/source/files.ts';

// The chart inside a stored release, as files that Helm can render again.

const ACTION = /\{\{(?!-?\s*\/\*)[^]*?(?:\}\}|$)/g;
const DEFINITION = /^\{\{-?\s*(?:define|block)\s+"([^"]*)"/;
const OPENING = /^\{\{-?\s*(?:if|range|with|define|block)\b/;
const ENDING = /^\{\{-?\s*end\b/;

const entriesAt = (chart: JsonObject, key: string): [path: string, base64: string][] =>
  listAt(chart, key).map((file) => [stringAt(file, 'name') ?? '', stringAt(file, 'data') ?? '']);

export const templatesOf = (chart: JsonObject): [path: string, text: string][] =>
  entriesAt(chart, 'templates').map(([path, base64]) => [path, decode(base64)]);

/** Each action, with the name that its template is defined under, or else its file. */
function* actionsOf(templates: [string, string][]): Generator<[template: string, action: string]> {
  for (const [path, text] of templates) {
    const open: string[] = [];
    for (const [action] of text.matchAll(ACTION)) {
      const name = DEFINITION.exec(action)?.[1] ?? open.at(-1) ?? path;
      yield [name, action];
      if (OPENING.test(action)) open.push(name);
      else if (ENDING.test(action)) open.pop();
    }
  }
}

/** The templates that call `lookup`, or include one that does. */
function askingTheCluster(templates: [string, string][]): Set<string> {
  const asking = new Set<string>();
  const namedBy = new Map<string, Set<string>>();
  for (const [name, action] of actionsOf(templates)) {
    if (/[\s({-]lookup\s/.test(action)) asking.add(name);
    for (const [, quoted = ''] of action.matchAll(/"([^"]*)"/g))
      namedBy.set(quoted, (namedBy.get(quoted) ?? new Set<string>()).add(name));
  }
  // The loop also visits what it adds.
  for (const included of asking) for (const name of namedBy.get(included) ?? []) asking.add(name);
  return asking;
}

/**
 * A template that asks the cluster would take another branch here, and tie a field to a value that does not set it.
 * It becomes a partial, which keeps its definitions and prints nothing.
 */
function silenced(templates: [string, string][]): [string, string][] {
  const asking = askingTheCluster(templates);
  return templates.flatMap(([path, text]): [string, string][] =>
    asking.has(path)
      ? [
          [path, ''],
          [path.replace(/[^/]*$/, '_silenced-$&'), text],
        ]
      : [],
  );
}

/** The parts that may read the values under these top-level keys, and that a render of the stored chart lacks. */
export function unrenderedReaders(chart: JsonObject, keys: string[]): string[] {
  const subcharts = listAt(chart, 'metadata', 'dependencies')
    .map((dependency) => stringAt(dependency, 'alias') || (stringAt(dependency, 'name') ?? ''))
    .filter((name) => keys.includes(name) || keys.includes('global'));
  const templates = templatesOf(chart);
  const asking = askingTheCluster(templates);
  const actions = [...actionsOf(templates)];
  function readsKeys(path: string): boolean {
    const included = new Set([path]);
    // The loop also visits what it adds.
    for (const template of included) {
      for (const [, action] of actions.filter(([name]) => name === template)) {
        for (const [, key] of action.matchAll(/\.Values\b(?:\.(\w+))?/g))
          if (key === undefined || keys.includes(key)) return true;
        for (const [, quoted = ''] of action.matchAll(/"([^"]*)"/g)) included.add(quoted);
      }
    }
    return false;
  }
  const silent = templates.map(([path]) => path).filter((path) => asking.has(path) && readsKeys(path));
  return [
    ...subcharts.map((name) => `the subchart ${name}, which Helm does not store`),
    ...silent.map((path) => `${path}, which asks the cluster`),
  ];
}

export function chartFiles(chart: JsonObject): Files {
  const stored = new Map([...entriesAt(chart, 'files'), ...entriesAt(chart, 'templates')]);
  // Helm would miss the subcharts, and has no cluster here to compare a version with.
  for (const path of ['requirements.yaml', 'requirements.lock']) stored.delete(path);
  const metadata = omit(objectAt(chart, 'metadata'), ['dependencies', 'kubeVersion']);
  const files: Files = {
    list: async (folder) => [...stored.keys()].filter((path) => isInFolder(path, folder)),
    async read(path) {
      const base64 = stored.get(path);
      return base64 === undefined ? undefined : toUint8Array(base64);
    },
  };
  return withEdits(
    files,
    new Map([
      ['Chart.yaml', stringifyJson(metadata)],
      ['values.yaml', stringifyJson(objectAt(chart, 'values'))],
      ...silenced(templatesOf(chart)),
    ]),
  );
}
