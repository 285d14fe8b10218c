import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupKindOf, nameOf, refOf } from '#core/object/identity.ts';
import type { GitSource, Inputs, Recipe } from '#core/source/recipe.ts';
import { type Rendered, renderSource } from '#core/source/trace.ts';
import { listOf } from '#core/words.ts';
import type { Candidate, Proposer, Task } from './candidate.ts';
import { objectionToEdit, objectionToTask, warningsOf } from './cautions.ts';
import { chartCandidates } from './chart-candidates.ts';
import { type Fix, withChange } from './fix.ts';
import { proposeLines } from './lines.ts';
import { proposeInOverlay, proposeReconcilerPatch } from './overlay.ts';
import { counterpartOf, judge, type Verdict, type Wish } from './proof.ts';
import { findUsers, type User } from './sharing.ts';
import { combineEdits, editedInputs, type FileEdit, type SourceEdit } from './source-edit.ts';
import { specCandidates } from './spec-candidates.ts';
import { steadied } from './steady.ts';

export interface PlaceRequest {
  recipe: Recipe;
  inputs: Inputs;
  /** What these inputs render, if that is at hand. */
  rendered?: Rendered;
  fixes: Fix[];
  /** Allows the edit of a file that other deployments are built from too. */
  shared?: boolean;
  /** Why the reconciler's own spec cannot be edited, if it cannot. */
  reconcilerObstacle?: string;
}

export interface Unplaced {
  object: ObjectRef;
  path: FieldPath;
  pointer: string;
  reason: string;
}

export interface Placement extends SourceEdit {
  /** Of the fields that have a place. `none` if no field has. */
  proof: 'exact' | 'wider' | 'none';
  /** What makes the proof `wider`, as sentences with no values in them. */
  alsoChanges: string[];
  unplaced: Unplaced[];
  /** Shared files that were left alone, and that `shared` would try first. */
  sharedBases: { path: string; usedBy: string[] }[];
  /** True of the edit, and no part of its proof, such as that a bot rewrites a line. */
  warnings: string[];
}

/** Where candidates come from, in the order in which they are tried. */
const PROPOSERS: Proposer[] = [
  chartCandidates,
  specCandidates,
  proposeLines,
  proposeInOverlay,
  proposeReconcilerPatch,
];

/** Each costs two builds. Those past it are named, and not built. */
const MOST_OVERLAYS = 20;

const NO_EDIT =
  'No edit that was tried makes the source give this value. A later step of the build may overwrite it, such as a replacement or a setting of the reconciler.';

/** The source with some edits made. */
interface Draft {
  edit: SourceEdit;
  inputs: Inputs;
  rendered: Rendered;
  verdict: Verdict;
}

/** What was learnt in the search for one change's edit. */
interface Search {
  found?: { draft: Draft; candidate: SourceEdit };
  obstacles: Set<string>;
  /** The first candidate that was left alone as shared. */
  passedOver?: SourceEdit;
}

async function* candidatesFor(task: Task): AsyncIterable<Candidate> {
  const seen = new Set<string>();
  for (const propose of PROPOSERS) {
    for await (const candidate of propose(task)) {
      const id =
        'obstacle' in candidate
          ? candidate.obstacle
          : stringifyJson([
              candidate.files.map(({ path, after }) => [path, after]),
              candidate.reconciler ?? null,
              candidate.values ?? null,
            ]);
      if (!seen.has(id)) yield candidate;
      seen.add(id);
    }
  }
}

/** Places one change after another. Each render is judged against the first, so a later edit cannot undo an earlier one. */
class Placer {
  readonly #request: PlaceRequest;
  readonly #original: JsonObject[];
  readonly #wishes: Wish[];
  readonly #shapes: Map<string, Shape>;
  readonly #users = new Map<string, ReturnType<typeof findUsers>>();
  readonly #sharedBases = new Map<string, string[]>();
  readonly #warnings = new Set<string>();
  #draft: Draft;

  constructor(request: PlaceRequest, rendered: Rendered) {
    const { fixes, inputs } = request;
    this.#request = request;
    this.#original = rendered.objects;
    this.#wishes = fixes.flatMap((fix) => fix.changes.map((change) => ({ fix, change })));
    this.#shapes = new Map(fixes.map(({ object, shape }) => [groupKindOf(object), shape]));
    this.#draft = { edit: { files: [] }, inputs, rendered, verdict: this.#judge(rendered.objects) };
    for (const { fix, change } of this.#draft.verdict.granted) {
      const field = `${describePath(change.path)} of ${nameOf(refOf(fix.object))}`;
      this.#warnings.add(
        `The source ${change.op === 'remove' ? 'does not set' : 'already has'} ${field}, so that needs no edit.`,
      );
    }
  }

  /** What the source renders with the edits so far. */
  get objects(): JsonObject[] {
    return this.#draft.rendered.objects;
  }

  async placeAll(): Promise<Placement> {
    const reasons = new Map<Wish, string>();
    for (const wish of this.#wishes) {
      const reason = this.#draft.verdict.granted.includes(wish) ? undefined : await this.#place(wish);
      if (reason) reasons.set(wish, reason);
    }
    const { edit, inputs, verdict } = this.#draft;
    const unplaced = [...reasons]
      .filter(([wish]) => !verdict.granted.includes(wish))
      .map(([{ fix, change }, reason]) => ({
        object: refOf(fix.object),
        path: change.path,
        pointer: change.pointer,
        reason,
      }));
    const alsoChanges = [
      ...verdict.renames,
      ...verdict.strays,
      ...(await this.#changesElsewhere()),
      ...(this.#request.recipe.unrendered?.(inputs) ?? []),
    ];
    const proof = alsoChanges.length > 0 ? 'wider' : 'exact';
    return {
      ...edit,
      proof: verdict.granted.length > 0 ? proof : 'none',
      alsoChanges,
      unplaced,
      sharedBases: [...this.#sharedBases].map(([path, usedBy]) => ({ path, usedBy })),
      warnings: [...this.#warnings],
    };
  }

  /** Why the change has no place, if it has none. */
  async #place({ fix, change }: Wish): Promise<string | undefined> {
    const { recipe, reconcilerObstacle } = this.#request;
    const { inputs, rendered: build } = this.#draft;
    const { objects } = build;
    const rendered = counterpartOf(objects, fix.object);
    if (!rendered) return `The source does not have ${nameOf(refOf(fix.object))}. Add its manifest in Git.`;
    const wanted = withChange(rendered, fix, change);
    const task: Task = {
      recipe,
      inputs,
      reconcilerObstacle,
      objects,
      fix,
      change,
      rendered,
      wanted,
      steps:
        (locate(wanted, fix.shape, change.path) ?? locate(rendered, fix.shape, change.path))?.steps ?? [],
      origins: async () => (await build.origins())[objects.indexOf(rendered)] ?? new Map(),
    };
    const objection = objectionToTask(task);
    if (objection) return objection;

    const { found, obstacles, passedOver } = await this.#search(task);
    for (const file of passedOver?.files ?? []) {
      const usedBy = (await this.#usersOf(file)).map(({ name }) => name);
      if (usedBy.length === 0) continue;
      this.#sharedBases.set(file.path, usedBy);
      obstacles.add(`${file.path} is shared with ${listOf(usedBy)}, and is edited only if you ask for that.`);
    }
    if (!found) return [...obstacles].join(' ') || NO_EDIT;
    this.#draft = found.draft;
    const overridden = passedOver ? warningsOf(task, passedOver, false) : [];
    for (const warning of [...warningsOf(task, found.candidate, true), ...overridden])
      this.#warnings.add(warning);
    return undefined;
  }

  /** Ends at the first edit that changes nothing else. Failing that, it takes the one that changes least. */
  async #search(task: Task): Promise<Search> {
    const search: Search = { obstacles: new Set() };
    const { granted, strays } = this.#draft.verdict;
    const needed = [...granted, ...this.#wishes.filter(({ change }) => change === task.change)];
    for await (const candidate of candidatesFor(task)) {
      const obstacle = 'obstacle' in candidate ? candidate.obstacle : await objectionToEdit(task, candidate);
      if (obstacle) search.obstacles.add(obstacle);
      if (obstacle || 'obstacle' in candidate) continue;
      if (!this.#request.shared && (await this.#usersOfAll(candidate.files)).length > 0) {
        search.passedOver ??= candidate;
        continue;
      }
      const draft = await this.#render(combineEdits(this.#draft.edit, candidate));
      if (!draft || !needed.every((wish) => draft.verdict.granted.includes(wish))) continue;
      if (draft.verdict.strays.length < (search.found?.draft.verdict.strays.length ?? Infinity))
        search.found = { draft, candidate };
      if (draft.verdict.strays.every((stray) => strays.includes(stray))) break;
    }
    return search;
  }

  #judge(objects: JsonObject[]): Verdict {
    return judge(this.#original, objects, this.#wishes, this.#shapes);
  }

  /** Nothing if the edit breaks the build. */
  async #render(edit: SourceEdit): Promise<Draft | undefined> {
    const inputs = editedInputs(this.#request.inputs, edit);
    const rendered = await renderSource(this.#request.recipe, inputs).catch(unlessBroken);
    return rendered && { edit, inputs, rendered, verdict: this.#judge(rendered.objects) };
  }

  async #usersOf({ repository, path }: FileEdit): Promise<User[]> {
    const { recipe, inputs } = this.#request;
    const key = `${repository.url}#${repository.ref ?? ''}`;
    const users =
      this.#users.get(key) ??
      findUsers(inputs.filesOf(repository), { reconciler: inputs.reconciler, recipe, repository });
    this.#users.set(key, users);
    return (await users)(path);
  }

  async #usersOfAll(files: FileEdit[]): Promise<(User & { repository: GitSource })[]> {
    const found = await Promise.all(
      files.map(async (file) =>
        (await this.#usersOf(file)).map((user) => ({ ...user, repository: file.repository })),
      ),
    );
    return [...new Map(found.flat().map((user) => [user.name, user])).values()];
  }

  /** What the edit does to the other deployments of its files. */
  async #changesElsewhere(): Promise<string[]> {
    const sentences: string[] = [];
    for (const [index, { name, folder, repository }] of (
      await this.#usersOfAll(this.#draft.edit.files)
    ).entries()) {
      const build = async (inputs: Inputs): Promise<JsonObject[] | undefined> =>
        folder === undefined || index >= MOST_OVERLAYS
          ? undefined
          : inputs.programs.kustomize(inputs.filesOf(repository), folder).catch(unlessBroken);
      const [before, after] = await Promise.all([build(this.#request.inputs), build(this.#draft.inputs)]);
      if (before && after) {
        const { renames, strays } = judge(before, after, [], this.#shapes);
        sentences.push(...[...renames, ...strays].map((sentence) => `In ${name}, ${sentence}`));
      } else
        sentences.push(
          before
            ? `With this edit, ${name} does not build.`
            : `An edited file is also deployed by ${name}, which was not built.`,
        );
    }
    return sentences;
  }
}

function unlessBroken(error: unknown): undefined {
  if (!isFailure(error, 'invalid')) throw error;
}

/** Finds the edit that makes a source give the wanted changes, and proves it by rendering. */
export async function placeFixes(request: PlaceRequest): Promise<Placement> {
  const rendered = request.rendered ?? (await renderSource(request.recipe, request.inputs));
  const { recipe, checksumsIn } = await steadied(request.recipe, request.inputs, rendered.objects);
  const placer = new Placer({ ...request, recipe }, rendered);
  const placement = await placer.placeAll();
  return { ...placement, warnings: [...placement.warnings, ...checksumsIn(placer.objects)] };
}
