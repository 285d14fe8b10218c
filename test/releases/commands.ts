import assert from 'node:assert';

/** Runs a build of `kadastre`, a release's or today's. */
export type Run = (
  args: string[],
  options?: { stdin?: string },
) => Promise<{ status: number; stdout: string; stderr: string }>;

/** The entries under a heading of `--help`, each as its term and its description. */
function entriesUnder(heading: string, help: string): string[][] {
  const section = help.split('\n\n').find((text) => text.startsWith(`${heading}:\n`)) ?? '';
  return section
    .replaceAll(/\n {3,}/g, ' ')
    .split('\n')
    .slice(1)
    .map((line) => line.trim().split(/ {2,}/));
}

/** "<name...>" gives "<...>". The word inside is only for people. */
const withoutWord = (placeholder = '') => placeholder.replace(/[^<[\]>.]+/, '');

function flagsIn(help: string) {
  const entries = [...entriesUnder('Options', help), ...entriesUnder('Global Options', help)];
  return Object.fromEntries(
    entries.flatMap(([term, description = '']) => {
      const [names, value] = term.split(/ (?=[<[])/);
      const choices = /\(choices: ("[^"]*"(?:, "[^"]*")*)/.exec(description)?.[1];
      const flag = { value: withoutWord(value), choices: choices && JSON.parse(`[${choices}]`) };
      const spellings = names.split(', ');
      return spellings.map((name) => [
        name,
        { ...flag, long: name === spellings.at(-1) ? undefined : spellings.at(-1) },
      ]);
    }),
  );
}

/** Every command with its arguments and flags, as `--help` tells them. */
export async function commandsOf(run: Run, words: string[] = []) {
  const { status, stdout: help, stderr } = await run([...words, '--help']);
  assert.equal(status, 0, stderr);
  const usage = help.split('\n')[0].replaceAll(/\[(options|command)\]/g, '');
  const own = {
    arguments: (usage.match(/[<[]\S+/g) ?? []).map((each) => withoutWord(each)),
    flags: flagsIn(help),
  };
  const names = entriesUnder('Commands', help).map(([term]) => term.split(/[ |]/)[0]);
  const below = names.filter((name) => name !== 'help').map((name) => commandsOf(run, [...words, name]));
  return Object.assign({ [['kadastre', ...words].join(' ')]: own }, ...(await Promise.all(below)));
}

/** Whether a placeholder takes all that the released one did: "[]" does for "<>", and "<...>" too. */
const takesAsMuch = (old: string, now?: string) =>
  now !== undefined && (old[0] === '<' || now[0] === '[') && (!old.includes('...') || now.includes('...'));

function flagBreaks(old, now): string[] {
  if (!now) return ['is gone'];
  if (old.long && old.long !== now.long) return [`no longer means ${old.long}`];
  // A flag that took one value and now takes several would swallow the arguments after it.
  if (old.value !== now.value) return ['takes another number of values'];
  if (!now.choices) return [];
  if (!old.choices) return ['now takes only some values'];
  return old.choices.filter((choice) => !now.choices.includes(choice)).map((choice) => `lost "${choice}"`);
}

/** What would break a script written against the `released` commands. */
export function commandBreaks(released, today): string[] {
  return Object.entries(released).flatMap(([command, old]) => {
    const now = today[command];
    if (!now) return [`${command} is gone`];
    const breaks = [
      ...old.arguments.flatMap((each, index) =>
        takesAsMuch(each, now.arguments[index]) ? [] : [`argument ${index + 1} is gone or narrower`],
      ),
      ...(now.arguments[old.arguments.length]?.startsWith('<') ? ['needs another argument'] : []),
      ...Object.entries(old.flags).flatMap(([name, flag]) =>
        flagBreaks(flag, now.flags[name]).map((text) => `${name} ${text}`),
      ),
    ];
    return breaks.map((text) => `${command} ${text}`);
  });
}
