import { Cron } from 'croner';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';

const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

/** Of a glob, only "*" is evaluated. */
function matchesGlob(glob: Json, name: string | undefined): boolean {
  if (typeof glob !== 'string' || name === undefined) return false;
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined) return name === first;
  let from = first.length;
  for (const part of rest) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.startsWith(first) && name.slice(from).endsWith(last);
}

function appliesTo(window: Json, app: JsonObject): boolean {
  const destination = (key: string): string | undefined => stringAt(app, 'spec', 'destination', key);
  const answers = Object.entries({
    applications: [refOf(app).name],
    clusters: [destination('name'), destination('server')],
    namespaces: [destination('namespace') ?? ''],
  })
    .filter(([key]) => listAt(window, key).length > 0)
    .map(([key, names]) => listAt(window, key).some((glob) => names.some((name) => matchesGlob(glob, name))));
  return answers.includes(true) && (dig(window, 'andOperator') !== true || !answers.includes(false));
}

/** Throws on a schedule or a time zone that cannot be read. */
function isActive(window: Json, now: number): boolean {
  const length = [...(stringAt(window, 'duration') ?? '').matchAll(/([\d.]{1,20})([hms])/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
  const schedule = new Cron(stringAt(window, 'schedule') ?? '', {
    timezone: stringAt(window, 'timeZone') || 'UTC',
  });
  const start = schedule.nextRun(new Date(now - length));
  return start !== null && start.getTime() < now;
}

/** Whether the project's windows forbid an automatic sync: a deny window is active, or no allow window is. */
export function isWindowClosed(project: JsonObject | undefined, app: JsonObject, now: number): boolean {
  const windows = listAt(project, 'spec', 'syncWindows').filter((window) => appliesTo(window, app));
  const active = (kind: string): boolean[] =>
    windows.filter((window) => stringAt(window, 'kind') === kind).map((window) => isActive(window, now));
  try {
    const allows = active('allow');
    return active('deny').includes(true) || (allows.length > 0 && !allows.includes(true));
  } catch {
    // Argo CD does not sync either while a window is invalid.
    return true;
  }
}
