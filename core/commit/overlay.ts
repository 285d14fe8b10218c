import { valueAtSteps } from '#core/json/pointer.ts';
import {
  equal,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  member,
  objectAt,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { refOf } from '#core/object/identity.ts';
import { readKustomization } from '#core/source/kustomization.ts';
import { resolvePath } from '#core/source/paths.ts';
import { withoutHash } from '#core/source/shadows.ts';
import { isInline } from '#core/source/usage.ts';
import { writeYaml } from '#core/yaml/write.ts';
import type { Task } from './candidate.ts';
import { documentsOf, type Editable, openFile, partOf, spotAt } from './documents.ts';
import { lineOf } from './lines.ts';
import { carry, type Delta, operationsOf } from './patch.ts';
import { changedKeys, imageNameOf, withImage, withLiterals } from './settings.ts';
import type { SourceEdit } from './source-edit.ts';
import { type Spell, SPELLINGS } from './spelling.ts';

/** The kustomization of the folder that is built. */
interface Overlay extends Editable {
  open(path: string): Promise<Editable<string> | undefined>;
}

async function openOverlay({ recipe, inputs }: Task): Promise<Overlay | undefined> {
  const [[repository], folder] = [recipe.repositories, recipe.path];
  if (!repository || folder === undefined) return undefined;
  const found = await readKustomization(inputs.filesOf(repository), folder);
  const [document] = documentsOf(found && (await openFile(inputs, repository, found.path)));
  return document && { ...document, open: (path) => openFile(inputs, repository, resolvePath(folder, path)) };
}

/** What a patch may know the object as: the name that it is first given, and that before the overlay's own prefix. */
async function namesOf(task: Task, overlay?: Overlay): Promise<string[]> {
  const line = await lineOf(task, await task.origins(), '/metadata/name');
  const spot = line && spotAt(line.file, line.span);
  const first = spot && valueAtSteps(spot.document.value, spot.steps);
  const last = withoutHash(refOf(task.rendered).name);
  const [prefix = '', suffix = ''] = ['namePrefix', 'nameSuffix'].map((key) => stringAt(overlay?.value, key));
  const hasBoth = last.startsWith(prefix) && last.endsWith(suffix);
  const current = hasBoth ? last.slice(prefix.length, last.length - suffix.length) : last;
  return [...new Set([typeof first === 'string' ? first : current, current])];
}

const deltaOf = ({ rendered, wanted, fix }: Task): Delta => ({ rendered, wanted, shape: fix.shape });

/** A new list goes above the keys that have no value yet, since the comments below those are their entries to be. */
function append(settings: Editable, list: string, entry: Json): SourceEdit[] {
  const entries = Object.entries(
    withValue(objectAt(settings.value), [list], [...listAt(settings.value, list), entry]),
  );
  const isLast = ([, value]: [string, Json]): number => Number(value === null);
  return settings.write(Object.fromEntries(entries.toSorted((a, b) => isLast(a) - isLast(b))));
}

/** Changes the last entry of a list that `matches`, or adds one. */
function upsert(
  overlay: Overlay,
  list: string,
  matches: (entry: Json) => boolean,
  make: (entry?: Json) => Json,
): SourceEdit[] {
  const entries = listAt(overlay.value, list);
  const index = entries.findLastIndex(matches);
  return index < 0
    ? append(overlay, list, make())
    : partOf(overlay, [list, index]).write(make(entries[index]));
}

/** The overlay's `images`, `replicas` or generator, and whether it has that list. */
function inSettings(
  task: Task,
  overlay: Overlay,
  names: string[],
): { edits: SourceEdit[]; isInUse: boolean } {
  const { steps, rendered, wanted } = task;
  const [before, after] = [valueAtSteps(rendered, steps), valueAtSteps(wanted, steps)];
  const isNamed = (entry: Json): boolean => names.includes(stringAt(entry, 'name') ?? '');
  const by = (list: string, edits: SourceEdit[]): ReturnType<typeof inSettings> => ({
    edits,
    isInUse: listAt(overlay.value, list).length > 0,
  });
  if (
    /ontainers\/\d+\/image$/.test(steps.join('/')) &&
    typeof before === 'string' &&
    typeof after === 'string'
  ) {
    const name = imageNameOf(before);
    const gives = (entry: Json): boolean => (stringAt(entry, 'newName') ?? stringAt(entry, 'name')) === name;
    return by(
      'images',
      upsert(overlay, 'images', gives, (entry = { name }) => withImage(entry, before, after)),
    );
  }
  if (steps.join('/') === 'spec/replicas' && typeof after === 'number' && isBuiltIn(rendered)) {
    const counted = (entry?: Json): Json => ({
      name: stringAt(entry, 'name') ?? names[0] ?? '',
      count: after,
    });
    return by('replicas', upsert(overlay, 'replicas', isNamed, counted));
  }
  const index =
    changedKeys(task).length > 0 ? listAt(overlay.value, 'configMapGenerator').findLastIndex(isNamed) : -1;
  if (index < 0) return { edits: [], isInUse: false };
  const generator = partOf(overlay, ['configMapGenerator', index]);
  return by(
    'configMapGenerator',
    SPELLINGS.flatMap((spell) => generator.write(withLiterals(generator.value, task, spell))),
  );
}

/** The overlay's patches for this object alone, from the last to the first. */
async function ownPatches(
  { rendered, objects }: Task,
  overlay: Overlay,
  names: string[],
): Promise<Editable[]> {
  const isOnlyOne = objects.filter(({ kind }) => kind === rendered.kind).length === 1;
  const patches: Editable[] = [];
  for (const list of ['patchesStrategicMerge', 'patches', 'patchesJson6902']) {
    for (const [index, entry] of listAt(overlay.value, list).entries()) {
      const path = typeof entry === 'string' && !isInline(entry) ? entry : stringAt(entry, 'path');
      const inline = partOf(overlay, isObject(entry) ? [list, index, 'patch'] : [list, index]);
      const target = member(entry, 'target');
      const isOwn = ({ value }: Editable): boolean => {
        const name = target
          ? stringAt(target, 'name')?.replaceAll('\\', '')
          : stringAt(value, 'metadata', 'name');
        return member(target ?? value, 'kind') === rendered.kind && (name ? names.includes(name) : isOnlyOne);
      };
      patches.push(...documentsOf(path ? await overlay.open(path) : inline).filter(isOwn));
    }
  }
  return patches.toReversed();
}

/** A test fails the build where the item's key is filled in later, as from a variable. */
function jsonPatches(task: Task, spell: Spell): JsonObject[][] {
  const operations = operationsOf(deltaOf(task), spell);
  return [operations, operations.filter(({ op }) => op !== 'test')];
}

function extend(task: Task, patch: Editable, spell: Spell): SourceEdit[] {
  const written = patch.value;
  if (!Array.isArray(written))
    return patch.write(carry(written, deltaOf(task), { spell, isMerge: true }) ?? {});
  const [operations = []] = jsonPatches(task, spell);
  const isNew = (added: JsonObject): boolean =>
    added.op !== 'test' || !written.some((each) => equal(each, added));
  return patch.write([...written, ...operations.filter(isNew)]);
}

/** A merge puts the items that it names first, replaces a custom resource's lists, and sets a deleted annotation to "null". */
function suitsMerge({ change, steps, rendered }: Task): boolean {
  const positions = steps.filter((step) => typeof step === 'number');
  const keepsOrder = positions.length === 0 || (isBuiltIn(rendered) && positions.every((step) => step === 0));
  return change.op === 'set' && keepsOrder && !Array.isArray(valueAtSteps(rendered, steps));
}

/** Entries for a list of `patches`. A merge is the easier to read, and a JSON patch can do anything. */
function* newPatches(task: Task, names: string[]): Iterable<JsonObject> {
  const { apiVersion, kind, namespace, name: rendered } = refOf(task.rendered);
  const hasNamesake = task.objects.some(
    (other) => other !== task.rendered && other.kind === kind && refOf(other).name === rendered,
  );
  for (const name of names) {
    // The name is a regular expression. A namespace is often set after patching, so it is named only if it must be.
    const target = {
      kind,
      name: name.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'),
      ...(hasNamesake && namespace && { namespace }),
    };
    const mergeOf = (spell: Spell): Json =>
      carry({ apiVersion, kind, metadata: { name } }, deltaOf(task), { spell }) ?? {};
    const patches = [
      ...(suitsMerge(task) ? SPELLINGS.map(mergeOf) : []),
      ...SPELLINGS.flatMap((spell) => jsonPatches(task, spell)),
    ];
    for (const patch of patches) yield { target, patch: writeYaml(patch) };
  }
}

/** Adds to what the overlay has for the object, or else gives it a new patch. */
export async function* proposeInOverlay(task: Task): AsyncIterable<SourceEdit> {
  const overlay = await openOverlay(task);
  if (!overlay) return;
  const names = await namesOf(task, overlay);
  const { edits, isInUse } = inSettings(task, overlay, names);
  if (isInUse) yield* edits;
  for (const patch of await ownPatches(task, overlay, names))
    for (const spell of SPELLINGS) yield* extend(task, patch, spell);
  yield* edits;
  for (const entry of newPatches(task, names)) yield* append(overlay, 'patches', entry);
}

/** A patch in the reconciler, which is one deployment's own even where every file is shared. */
export async function* proposeReconcilerPatch(task: Task): AsyncIterable<SourceEdit> {
  const { recipe, inputs, rendered } = task;
  if (!recipe.withPatch) return;
  const names = recipe.repositories.length > 0 ? await namesOf(task) : [refOf(rendered).name];
  for (const entry of newPatches(task, names))
    yield { files: [], reconciler: recipe.withPatch(inputs.reconciler, entry) };
}
