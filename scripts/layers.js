// A plugin for the linter, which holds the order of the folders. Plain JavaScript, since the linter loads it as it is.
/// <reference types="node" />
import { dirname, join, relative, sep } from 'node:path';
import { ROOT } from './install.js';

/**
 * The layers inside each folder, lowest first. A part may import only from lower layers, so not from a part beside it.
 * Files that lie directly in the folder are in the layer of `*`, unless they are named.
 * @type {Record<string, string[]>}
 */
const LAYERS = {
  core: [
    'json text group-by.ts words.ts',
    'api',
    'yaml secrets list',
    'object',
    'fields readiness scheduling logs',
    'source related health',
    'schema reconcilers bootstrap',
    'summary managers lifecycle',
    'blame pause',
    'edit owners freeze',
    'draft forecast actions',
    'drift',
    'timeline',
    'applications bulk bundle survey commit compare',
    'handover',
  ],
  server: ['config *', 'render record', 'git', 'cluster', 'operations', 'http', 'team', 'cli', 'main.ts'],
  'server/cluster': [
    '*',
    'kubeconfig',
    'auth',
    'transport',
    'resources',
    'contexts.ts',
    'follow-kubeconfig.ts',
  ],
  'server/operations': [
    '*',
    'write scheduling bootstrap',
    'source',
    'reconcilers',
    'health',
    'related',
    'objects lists pause survey',
    'edit bundle freeze commit',
    'applications bulk timeline',
    'compare handover',
  ],
  web: ['api ui', 'shared', 'features', 'app', '*'],
  'web/shared': [
    'rights timeline',
    'source',
    'pausing repair survey health',
    'commit',
    'editing',
    'actions bulk',
  ],
  'web/features': [],
};

/**
 * Why one file may not import another, if it may not. Both paths are from the project's root.
 * @param {string} importer
 * @param {string} imported
 * @returns {string | undefined}
 */
export function objection(importer, imported) {
  const [from, to] = [importer.split('/'), imported.split('/')];
  const depth = from.findIndex((part, index) => part !== to[index]);
  const folder = from.slice(0, depth).join('/');
  const layers = LAYERS[folder]?.map((layer) => layer.split(' '));
  if (!layers) return undefined;
  const [own, other] = [from[depth] ?? '', to[depth] ?? ''];
  if (layers.length === 0) return `The parts of ${folder} do not import one another.`;

  /** @param {string} part */
  const nameOf = (part) => (part.includes('.') && !layers.flat().includes(part) ? '*' : part);
  /** @param {string} part */
  const layerOf = (part) => layers.findIndex((layer) => layer.includes(nameOf(part)));
  const unplaced = [own, other].find((part) => layerOf(part) < 0);
  if (unplaced) return `Give ${folder}/${unplaced} a layer in scripts/layers.js.`;
  if (layerOf(other) < layerOf(own) || nameOf(own) === nameOf(other)) return undefined;
  return `${folder}/${own} may import only from the layers below it, and ${other} is not in one. See scripts/layers.js.`;
}

/**
 * @typedef {{ source?: { value?: unknown } | null }} Import
 * @param {{ filename: string, report(problem: { node: Import, message: string }): void }} context
 */
function create(context) {
  const importer = relative(ROOT, context.filename);
  /** @param {Import} node */
  function check(node) {
    const specifier = node.source?.value;
    if (typeof specifier !== 'string' || !/^[#.]/.test(specifier)) return;
    const imported = specifier.startsWith('#') ? specifier.slice(1) : join(dirname(importer), specifier);
    const message = objection(importer.replaceAll(sep, '/'), imported.replaceAll(sep, '/'));
    if (message) context.report({ node, message });
  }
  return { ImportDeclaration: check, ImportExpression: check, ExportNamedDeclaration: check };
}

export default { meta: { name: 'kadastre' }, rules: { layers: { create } } };
