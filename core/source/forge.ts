import { parseRepositoryUrl } from './url.ts';

/** The pages of one kind of forge, from a repository's own. Names arrive encoded. */
interface Forge {
  /** Tested on the repository's key, such as `github.com/ops/fleet`. */
  key: RegExp;
  home?(key: string): string;
  file(commit: string, path: string): string;
  commit(id: string): string;
  /** Without `base`, the forge offers its default branch. */
  pullRequest(branch: string, base?: string): string;
}

const compare = (branch: string, base?: string): string => `/compare/${base ? `${base}...` : ''}${branch}`;
const parameter = (name: string, value?: string): string => (value ? `&${name}=${value}` : '');

/** Also for a forge that its host does not give away: Gitea has the same page for a new pull request. */
const GITHUB: Forge = {
  key: /^/,
  file: (commit, path) => `/blob/${commit}/${path}`,
  commit: (id) => `/commit/${id}`,
  pullRequest: (branch, base) => `${compare(branch, base)}?expand=1`,
};

const FORGES: Forge[] = [
  {
    key: /^(dev\.azure\.com|[\w-]+\.visualstudio\.com)\//,
    home: (key) =>
      key.replace(/^vs-ssh\.visualstudio\.com\/v3/, 'dev.azure.com').replace(/[^/]*$/, '_git/$&'),
    file: (commit, path) => `?version=GC${commit}&path=/${path}`,
    commit: (id) => `/commit/${id}`,
    pullRequest: (branch, base) => `/pullrequestcreate?sourceRef=${branch}${parameter('targetRef', base)}`,
  },
  {
    key: /^bitbucket\.org\//,
    file: (commit, path) => `/src/${commit}/${path}`,
    commit: (id) => `/commits/${id}`,
    pullRequest: (branch, base) => `/pull-requests/new?source=${branch}${parameter('dest', base)}`,
  },
  {
    key: /^[^/]*gitlab/,
    file: (commit, path) => `/-/blob/${commit}/${path}`,
    commit: (id) => `/-/commit/${id}`,
    pullRequest: (branch, base) =>
      `/-/merge_requests/new?merge_request%5Bsource_branch%5D=${branch}${parameter('merge_request%5Btarget_branch%5D', base)}`,
  },
  {
    key: /^[^/]*(gitea|forgejo|codeberg)/,
    file: (commit, path) => `/src/commit/${commit}/${path}`,
    commit: (id) => `/commit/${id}`,
    pullRequest: compare,
  },
];

const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

function pageOf(url: string, page: (forge: Forge) => string): string | undefined {
  const address = parseRepositoryUrl(url);
  if (!address || address.transport === 'file') return undefined;
  const { key, transport } = address;
  const forge = FORGES.find((each) => each.key.test(key)) ?? GITHUB;
  return `${transport === 'http' ? 'http' : 'https'}://${forge.home?.(key) ?? key}${page(forge)}`;
}

/** The page of a file at a commit. */
export const forgeLink = (url: string, commit: string, file: string): string | undefined =>
  pageOf(url, (forge) => forge.file(encodeURIComponent(commit), encodePath(file)));

export const commitLink = (url: string, commit: string): string | undefined =>
  pageOf(url, (forge) => forge.commit(encodeURIComponent(commit)));

/** The page that opens a pull request from `branch` into `base`. */
export const pullRequestLink = (url: string, branch: string, base?: string): string | undefined =>
  pageOf(url, (forge) => forge.pullRequest(encodePath(branch), base && encodePath(base)));
