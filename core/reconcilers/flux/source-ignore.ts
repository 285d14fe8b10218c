import ignore from 'ignore';
import type { Files } from '#core/source/files.ts';
import { below, foldersAbove, resolvePath } from '#core/source/paths.ts';

interface Rule {
  keeps: boolean;
  matches: (path: string) => boolean;
}

/** Each pattern is matched alone, since for Flux, unlike Git, `!` can bring back a file from an ignored folder. */
function rulesIn(lines: string[], folder = ''): Rule[] {
  return lines
    .filter((line) => line.trim() !== '' && !line.startsWith('#'))
    .map((line) => {
      const pattern = ignore({ ignorecase: false, allowRelativePaths: true }).add(line.replace(/^!/, ''));
      return { keeps: line.startsWith('!'), matches: (path) => pattern.ignores(below(folder, path)) };
    });
}

/** What Flux leaves out of a repository that has no rules of its own. */
const DEFAULTS = [
  '*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip',
  '.github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml',
  'codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml',
].flatMap((group) => group.split(' '));

/** The files that `.sourceignore` files and a GitRepository's `spec.ignore` leave. The last rule that matches decides. */
export function withoutIgnored(files: Files, specIgnore = ''): Files {
  const [defaults, last] = [rulesIn(DEFAULTS), rulesIn(specIgnore.split(/\r?\n/))];
  const byFolder = new Map<string, Promise<Rule[]>>();

  function rulesOf(folder: string): Promise<Rule[]> {
    const rules =
      byFolder.get(folder) ??
      files
        .read(resolvePath(folder, '.sourceignore'))
        .then((bytes) => rulesIn(new TextDecoder().decode(bytes).split(/\r?\n/), folder));
    byFolder.set(folder, rules);
    return rules;
  }

  async function isKept(path: string): Promise<boolean> {
    const own = [...(await Promise.all(foldersAbove(path).map(rulesOf))).flat(), ...last];
    return (own.length > 0 ? own : defaults).findLast((rule) => rule.matches(path))?.keeps ?? true;
  }

  return {
    async list(folder) {
      const paths = await files.list(folder);
      const kept = await Promise.all(paths.map(isKept));
      return paths.filter((_, index) => kept[index]);
    },
    read: async (path) => (path !== '' && (await isKept(path)) ? files.read(path) : undefined),
  };
}
