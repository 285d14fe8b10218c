import { locate } from '#core/fields/locate.ts';
import { describePath, fieldNameOf, itemKeyOf } from '#core/fields/path.ts';
import { stepsToScalars } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import { type Json, textsIn } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { isSecret, SHORTEST_COPY, spellings } from '#core/secrets/mask.ts';
import { isEncrypted } from '#core/source/manifests.ts';
import { listOf } from '#core/words.ts';
import type { Task } from './candidate.ts';
import type { FileEdit, SourceEdit } from './source-edit.ts';

// What no render can judge: an edit that must not be made however exact it is, and one that a person should know more of.

/** That a text has a short one in it is chance, and so is a user name that is also the object's. */
const secretsOf = ({ recipe, fix }: Task): string[] =>
  [...(recipe.secretValues ?? []), ...spellings([fix.object].filter(isSecret))].filter(
    (value) => value.length >= SHORTEST_COPY && !refOf(fix.object).name.includes(value),
  );

/** Why no edit is looked for. */
export function objectionToTask(task: Task): string | undefined {
  const { recipe, fix, change, rendered } = task;
  if (isSecret(fix.object) && fieldNameOf(change.path[0]) !== 'metadata')
    return "Kadastre commits no Secret's value. Change it where your secrets are kept.";
  if (rendered.apiVersion !== fix.object.apiVersion)
    return `The source has this object as ${refOf(rendered).apiVersion}. Make the change in that version.`;
  if (change.op !== 'set') return undefined;
  if (itemKeyOf(change.path.at(-1)) && Array.isArray(change.value))
    return 'The list has this item more than once. Remove the repeat, or change it in Git by hand.';
  const [before, after] = [locate(rendered, fix.shape, change.path)?.value, change.value];
  const has = (value: Json | undefined, secret: string): boolean =>
    textsIn(value).some((text) => text.includes(secret));
  const goesToGit = recipe.repositories.length > 0 || recipe.withPatch !== undefined;
  if (
    goesToGit &&
    stepsToScalars(after).length >= stepsToScalars(before).length &&
    secretsOf(task).some((secret) => has(before, secret) && !has(after, secret))
  )
    return 'The value may come from a Secret, so the new one does not belong in Git. Change it where it is kept.';
  return undefined;
}

export async function objectionToEdit(
  task: Task,
  { files, reconciler }: SourceEdit,
): Promise<string | undefined> {
  if (reconciler && task.reconcilerObstacle) return task.reconcilerObstacle;
  for (const { repository, path, before = '' } of files) {
    if (repository.chart) return `${path} is part of a published chart, which no commit can change.`;
    if (isEncrypted(before)) return `${path} is encrypted with SOPS. Change it with \`sops\`.`;
    const real = (await task.inputs.filesOf(repository).realPath?.(path)) ?? path;
    if (real !== path)
      return `${path} is a link to ${real}, which others may link to as well. Change it by hand.`;
  }
  const spec = reconciler && {
    before: stringifyJson(task.inputs.reconciler),
    after: stringifyJson(reconciler),
  };
  const texts: Pick<FileEdit, 'before' | 'after'>[] = spec ? [...files, spec] : files;
  const adds = (secret: string): boolean =>
    texts.some(({ before = '', after }) => after.split(secret).length > before.split(secret).length);
  return secretsOf(task).some(adds)
    ? "The edit would put a Secret's value into Git. Refer to the Secret in its place."
    : undefined;
}

const variablesIn = (lines: string[]): string[] =>
  lines.flatMap((line) => [...line.matchAll(/(?<!\$)\$\{(\w+)/g)].map(([, name]) => `\${${name}}`));

/** Of the edit of a line that sets the field, which was made or else is overridden by the one that was. */
export function warningsOf({ change }: Task, { files }: SourceEdit, isMade: boolean): string[] {
  if (change.op !== 'set') return [];
  const field = describePath(change.path);
  return files.flatMap(({ path, before = '', after }) => {
    const only = (text: string, other: string): string[] => {
      const others = new Set(other.split(/\r?\n/));
      return text.split(/\r?\n/).filter((line) => !others.has(line));
    };
    const [removed, added] = [only(before, after), only(after, before)];
    const lost = [...new Set(variablesIn(removed))].filter(
      (name) => !isMade || !variablesIn(added).includes(name),
    );
    const bot = isMade
      ? `An image automation rewrites the line of ${field} in ${path}, and will undo this fix. Suspend it, or change its ImagePolicy.`
      : `An image automation rewrites the line of ${field} in ${path}. The edit overrides that line, so its updates stop arriving here.`;
    return [
      ...(removed.some((line) => line.includes('$imagepolicy')) ? [bot] : []),
      ...(lost.length > 0
        ? [`${field} is filled in from ${listOf(lost)} in ${path}. The edit gives it a fixed value.`]
        : []),
    ];
  });
}
