import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import { parentsOf } from '#core/reconcilers/chain.ts';
import type { Lookup, Parent } from '#core/reconcilers/parent.ts';
import type { GitSource, Recipe } from '#core/source/recipe.ts';
import { withoutCredentials } from '#core/source/url.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import type { Repository } from '#server/git/repository.ts';

/** A reconciler with the recipe by which it makes its objects. */
export interface ReconcilerSource {
  /** The user's client for the cluster of the objects. Builds are kept for it alone. */
  client: ClusterClient;
  /** Reads the cluster that holds the reconciler. */
  lookup: Lookup;
  parent: Parent & { object: JsonObject };
  recipe: Recipe;
}

/**
 * The source of the first of an object's parents that has one. Reads the cluster, and runs no program.
 * Fails, saying why, if that reconciler cannot be read or its source cannot be rendered here.
 */
export async function findSource(
  client: ClusterClient,
  parents: Parent[],
  objects: Lookup,
): Promise<ReconcilerSource | undefined> {
  const parent = parents.find(({ type }) => type.recipe);
  if (!parent?.type.recipe) return undefined;
  if (!parent.object) {
    const { state, message } = parent.unread;
    if (state === 'forbidden') {
      throw new Failure(
        'forbidden',
        `You may not read ${describeRef(parent.ref)}, which names the source. To keep a fix, copy it as a patch from Manual changes, and add it to the source yourself.`,
      );
    }
    const code = state === 'missing' ? 'not-found' : 'unavailable';
    throw new Failure(code, `${nameOf(parent.ref)} names the source, and could not be read. ${message}`);
  }
  const lookup = (parent.context && objects.management?.()) || objects;
  return { client, lookup, parent, recipe: await parent.type.recipe(parent.object, lookup) };
}

/** A HelmRelease is applied by a Kustomization, which may be applied by another, or by itself. */
export const MOST_RECONCILERS = 3;

/** The source of the reconciler itself. */
export async function sourceOfReconciler({
  client,
  lookup,
  parent,
}: ReconcilerSource): Promise<ReconcilerSource | undefined> {
  return findSource(client, await parentsOf(parent.object, lookup), lookup);
}

export const shapeOfReconciler = ({ client, parent }: ReconcilerSource): Promise<Shape> =>
  shapeOf(parent.context ? (client.management?.client() ?? client) : client, parent.object);

/** One of the source's repositories, if the user has connected it. */
export async function findRepository(
  { client, recipe }: ReconcilerSource,
  { url, chart }: GitSource,
): Promise<Repository | undefined> {
  if (chart) return client.repositories?.findChart(url, chart);
  const inGit = recipe.repositories.flatMap((each) => (each.chart ? [] : each.url));
  return client.repositories?.find(url, inGit);
}

/** The URLs of the source's repositories that the user has not connected. */
export async function unconnected(source: ReconcilerSource): Promise<string[]> {
  const { repositories } = source.recipe;
  const found = await Promise.all(repositories.map((named) => findRepository(source, named)));
  return [...new Set(repositories.flatMap(({ url }, index) => (found[index] ? [] : url)))];
}

export function notConnected({ repositories }: ClusterClient, urls: string[]): Failure {
  const names = urls.map(withoutCredentials).join(' and ');
  return new Failure(
    'unavailable',
    repositories
      ? `Kadastre has not read ${names}. Connect it first.`
      : `This server has no Git identity, so it cannot read ${names}. Run Kadastre on your own machine to read Git.`,
    repositories && { connect: urls.map(withoutCredentials) },
  );
}
