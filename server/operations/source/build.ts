import { createHash } from 'node:crypto';
import { isFailure } from '#core/api/failure.ts';
import type { SourceName } from '#core/api/source.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { canonicalJson, stringifyJson } from '#core/json/text.ts';
import { withValue } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import { scrub } from '#core/secrets/scrub.ts';
import { type GitSource, type Inputs, isInGit } from '#core/source/recipe.ts';
import { type Rendered, renderSource } from '#core/source/trace.ts';
import { reworded } from '#core/source/unrenderable.ts';
import { withoutCredentials } from '#core/source/url.ts';
import type { Repository } from '#server/git/repository.ts';
import { realPrograms } from '#server/render/programs.ts';
import { findRepository, notConnected, type ReconcilerSource } from './find.ts';
import { createWorkCache, inTurn, type Work } from './work.ts';

/**
 * The revision that the reconciler last applied, the one that its next run applies, or the one at which its branch
 * is right now, which it may not have seen yet.
 */
export type Revision = 'applied' | 'next' | 'newest';

/** One of a recipe's repositories at the commit that was built. */
export interface Checkout {
  named: GitSource;
  repository: Repository;
  commit: string;
}

/** All that a source renders at one revision. */
export interface Build extends Rendered {
  source: ReconcilerSource;
  checkouts: Checkout[];
  inputs: Inputs;
}

type Connected = Omit<Checkout, 'commit'>;

/** The commit of each remote base, by its URL and ref. All renders of one build use the same. */
type Bases = Map<string, string>;

type Kept = Rendered & { commits: string[]; bases: Bases };

/** For how long a branch is taken to be where it was, if the cluster names no commit. */
const BRANCH_MS = 30_000;
/** The cluster never tells where a remote base is, and finding out takes a build. */
const REMOTE_BASE_MS = 5 * 60_000;
/** Counted in rendered objects. The files and the origins take a few times as much. */
const KEPT_CHARACTERS = 32 * 2 ** 20;

const renders = createWorkCache<Kept>(
  KEPT_CHARACTERS,
  ({ objects }) => stringifyJson(objects).length,
  ({ bases }) => (bases.size > 0 ? REMOTE_BASE_MS : undefined),
);

const commitAt = ({ applied, next }: GitSource, revision: Revision): string | undefined =>
  revision === 'applied' ? (applied ?? next) : next;

/** A program's message may quote its input. */
export const withoutSecrets = ({ recipe }: ReconcilerSource, message: string): string =>
  scrub(message, recipe.secretValues ?? []);

export function nameOfSource({ recipe }: ReconcilerSource, commit?: string): SourceName {
  const [first] = recipe.repositories;
  return {
    tool: recipe.tool,
    repository: first && withoutCredentials(first.url),
    revision: commit ?? (first ? commitAt(first, 'applied') : recipe.revision),
    path: recipe.path,
    chartOnly: first && !isInGit(recipe) ? true : undefined,
  };
}

/** A pause changes the reconciler's spec, and nothing that it renders. */
function idOf({ parent, recipe }: ReconcilerSource, revisions: (string | undefined)[]): string {
  const { spec = null } = SWITCHES.reduce(
    (object, { field }) => withValue(object, fromPointer(field), undefined),
    parent.object,
  );
  const repositories = recipe.repositories.map(({ url }, index) => [url, revisions[index] ?? null]);
  const inputs = [parent.context ?? null, describeRef(parent.ref), spec, recipe.version, repositories];
  return createHash('sha256').update(canonicalJson(inputs)).digest('hex');
}

export function checkoutOf(checkouts: Checkout[], { url, ref }: GitSource): Checkout {
  const found = checkouts.find(({ named }) => named.url === url && named.ref === ref);
  if (!found) throw new Error('A recipe asked for a repository that it does not list.');
  return found;
}

const inputsOf = ({ client, parent }: ReconcilerSource, checkouts: Checkout[], bases: Bases): Inputs => ({
  reconciler: parent.object,
  filesOf(named) {
    const { repository, commit } = checkoutOf(checkouts, named);
    return repository.filesAt(commit);
  },
  programs: realPrograms({
    async openRemote(url, ref) {
      const repository = await client.repositories?.find(url);
      if (!repository) return undefined;
      const key = JSON.stringify([url, ref]);
      const commit = bases.get(key) ?? (await repository.resolve(ref, { fresh: true }));
      bases.set(key, commit);
      return repository.filesAt(commit);
    },
  }),
});

const checkoutsAt = (connected: Connected[], commits: string[]): Checkout[] =>
  connected.map((each, index) => ({ ...each, commit: commits[index] ?? '' }));

function connectedOf(source: ReconcilerSource): Promise<Connected[]> {
  const { client, recipe } = source;
  return Promise.all(
    recipe.repositories.map(async (named) => {
      const repository = await findRepository(source, named);
      if (!repository) throw notConnected(client, [named.url]);
      return { named, repository };
    }),
  );
}

async function render(source: ReconcilerSource, checkouts: Checkout[]): Promise<Kept> {
  const build = <Result>(task: () => Promise<Result>): Promise<Result> =>
    inTurn(task).catch((error: unknown) => {
      if (!isFailure(error)) throw error;
      throw reworded(error, withoutSecrets(source, error.message));
    });
  const bases: Bases = new Map();
  const rendered = await renderSource(source.recipe, inputsOf(source, checkouts, bases), build);
  return { ...rendered, commits: checkouts.map(({ commit }) => commit), bases };
}

function renderOnce(source: ReconcilerSource, checkouts: Checkout[]): Promise<Kept> {
  const key = idOf(
    source,
    checkouts.map(({ commit }) => commit),
  );
  return renders.get({ client: source.client, key, run: () => render(source, checkouts) });
}

/** A clone that lacks what the reconciler has seen is behind, and says so. A tag or a commit stays where it is. */
async function newestOf({ named, repository }: Connected): Promise<Checkout> {
  const next = named.next && (await repository.resolve(named.next));
  const isPinned = next && !(await repository.branchOf(named.ref));
  return {
    named,
    repository,
    commit: isPinned ? next : await repository.resolve(named.ref, { fresh: true }),
  };
}

/** Finds the commits, and then renders them unless that was done under another name. */
function workFor(source: ReconcilerSource, connected: Connected[], revision: Revision): Work<Kept> {
  const { client } = source;
  const pinned = connected.map(({ named }) => commitAt(named, revision));
  const names = connected.map(({ named }, index) => pinned[index] ?? named.ref);
  async function run(): Promise<Kept> {
    const commits = await Promise.all(
      connected.map(({ repository }, index) => repository.resolve(names[index], { fresh: !pinned[index] })),
    );
    return renderOnce(source, checkoutsAt(connected, commits));
  }
  const maxAgeMs = pinned.every(Boolean) ? undefined : BRANCH_MS;
  return { client, key: `named ${idOf(source, names)}`, run, maxAgeMs };
}

function buildFrom(
  source: ReconcilerSource,
  connected: Connected[],
  { commits, bases, ...rendered }: Kept,
): Build {
  const checkouts = checkoutsAt(connected, commits);
  return { ...rendered, source, checkouts, inputs: inputsOf(source, checkouts, bases) };
}

/** Renders a source once for each revision and user. Fails, saying what to do, if it cannot be read or built. */
export async function buildOf(source: ReconcilerSource, revision: Revision): Promise<Build> {
  const connected = await connectedOf(source);
  const rendered =
    revision === 'newest'
      ? renderOnce(source, await Promise.all(connected.map(newestOf)))
      : renders.get(workFor(source, connected, revision));
  return buildFrom(source, connected, await rendered);
}

/** As `buildOf`, but waits for no program. With nothing yet, the build goes on for a later call to find. */
export async function buildIfReady(source: ReconcilerSource, revision: Revision): Promise<Build | undefined> {
  const connected = await connectedOf(source);
  const rendered = renders.ifDone(workFor(source, connected, revision));
  return rendered && buildFrom(source, connected, rendered);
}

/** The same source as its repositories were at an earlier time. Nothing if a history does not go back so far. */
export async function buildAsOf({ source, checkouts }: Build, time: Date): Promise<Build | undefined> {
  const repositories = await Promise.all(
    checkouts.map(async ({ named, repository, commit }) => ({
      ...named,
      applied: await repository.commitAsOf(commit, time),
    })),
  );
  if (!repositories.every(({ applied }) => applied)) return undefined;
  return buildOf({ ...source, recipe: { ...source.recipe, repositories } }, 'applied');
}
