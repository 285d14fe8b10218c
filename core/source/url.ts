// A repository's URL comes from a cluster, so it is someone else's text until it has been read here.

export interface RepositoryAddress {
  transport: 'https' | 'http' | 'ssh' | 'git' | 'file';
  /** The URL without credentials. */
  url: string;
  /** The same for the SSH and HTTPS forms of one repository: `github.com/ops/fleet`. */
  key: string;
}

const HOST = String.raw`(?<host>[a-z\d][\w.-]*|\[[\da-f:.]+\])`;
const USER = String.raw`(?:\w[\w.+-]*@)?`;
const PATH = String.raw`(?<path>[\p{L}\p{N}_.~/][\p{L}\p{N}_.~/%+@=,-]*)?`;
const FORMS = [
  new RegExp(String.raw`^(?<scheme>https?|ssh|git)://${USER}${HOST}(?::(?<port>\d+))?(?:/${PATH})?$`, 'iu'),
  new RegExp(String.raw`^(?!file:)${USER}${HOST}:(?!//)${PATH}$`, 'iu'),
  /^(?:file:\/\/)?(?<path>\/\P{Cc}*)$/u,
];

/** Forges whose SSH address differs from the HTTPS one by more than its form. */
const SSH_ALIASES: [RegExp, string][] = [
  [/^(?:ssh|altssh)\.(github\.com|gitlab\.com|bitbucket\.org)\//, '$1/'],
  [/^ssh\.dev\.azure\.com\/v3\//, 'dev.azure.com/'],
];

/** A password may hold any sign, even a slash. A name alone holds none, so a later `@` is part of the path. */
const LOGIN = /^([\w+]+:\/\/)?(?:([^/@]*:(?!\d+\/).*|[^/]*)@)?(.*)$/s;

/** Over SSH the user's name is part of the address. Anywhere else it may be a token, as may a query. */
export function withoutCredentials(url: string): string {
  const [, scheme = '', login, rest = ''] = LOGIN.exec(url) ?? [];
  if (scheme === 'file://' || url.startsWith('/')) return url;
  const overSsh = scheme === '' || scheme.toLowerCase() === 'ssh://';
  const user = overSsh && login ? `${login.split(':')[0]}@` : '';
  return `${scheme}${user}${rest.replace(/[?#].*/s, '')}`;
}

/** Nothing for any other transport, such as `ext::`, or where git or ssh could take a part for an option. */
export function parseRepositoryUrl(written: string): RepositoryAddress | undefined {
  const url = withoutCredentials(written);
  const parts = FORMS.map((form) => form.exec(url)?.groups).find(Boolean);
  if (!parts) return undefined;
  const { scheme = 'ssh', host, port, path = '' } = parts;
  // A server would resolve these, and so lead out of what a pattern allows.
  if (/(^|\/)\.\.?(\/|$)|%(2e|2f|5c|25|[01])/i.test(path)) return undefined;
  const name = path.replace(/^\/+/, '').replace(/\/*(\.git\/*)?$/, '');
  if (host === undefined) return { transport: 'file', url, key: `/${name}` };

  const transport = scheme.toLowerCase() as RepositoryAddress['transport'];
  // SSH listens on a port of its own, which the HTTPS form cannot tell.
  const ownPort = transport !== 'ssh' && port && !['80', '443', '9418'].includes(port) ? `:${port}` : '';
  const key = `${host.toLowerCase()}${ownPort}/${name.replace('/_git/', '/')}`;
  return { transport, url, key: SSH_ALIASES.reduce((text, [from, to]) => text.replace(from, to), key) };
}

/** Without credentials. Nothing unless it is a plain HTTP or HTTPS URL, as that of a Helm repository is. */
export function chartRepositoryUrl(url: string): string | undefined {
  const address = parseRepositoryUrl(url);
  return address?.transport.startsWith('http') ? address.url : undefined;
}

/** One version, and not a range such as `1.x`. */
export const isChartVersion = (text: string): boolean => /^v?\d+\.\d+\.\d+([-+][\w.+-]{1,100})?$/.test(text);

/** What two URLs of one repository share. */
export const repositoryKey = (url: string): string => parseRepositoryUrl(url)?.key ?? withoutCredentials(url);

/** "main@91d04aa", from a revision with a whole commit ID or digest. */
export const shortRevision = (revision: string): string =>
  revision.replaceAll(/(?:sha1:|sha256:)?([\da-f]{7})[\da-f]{33,57}/g, '$1');

/** As people call it: `ops/fleet`. */
export const repositoryName = (url: string): string => repositoryKey(url).split('/').slice(-2).join('/');

/**
 * Where to fetch `url` from, if `pattern` names it. That is in the pattern's form, for which the user has
 * credentials. A pattern may end in `*`, which stands for the rest of a path and never for part of a host's name.
 */
export function matchRepository(pattern: string, url: string): string | undefined {
  if (!pattern.endsWith('*')) {
    return repositoryKey(pattern) === repositoryKey(url) ? withoutCredentials(pattern) : undefined;
  }
  const address = parseRepositoryUrl(url);
  if (pattern === '*') return address?.transport === 'file' ? undefined : address?.url;
  // The last letter keeps a closing slash in the key.
  const start = parseRepositoryUrl(`${pattern.slice(0, -1)}x`);
  if (!address || !start || start.key.endsWith('/')) return undefined;
  const [key, prefix] = [start.key.slice(0, -1), start.url.slice(0, -1)];
  if (!address.key.startsWith(key)) return undefined;
  return address.url.startsWith(prefix) ? address.url : prefix + address.key.slice(key.length);
}
