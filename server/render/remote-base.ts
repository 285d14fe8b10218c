import type { Files } from '#core/source/files.ts';
import { fromRoot } from '#core/source/paths.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import { withoutCredentials } from '#core/source/url.ts';

/** A folder in another repository, which a kustomization names by a URL. */
export interface RemoteBase {
  url: string;
  ref?: string;
  folder: string;
}

/** The files of a repository at a ref, or nothing if it is not connected. */
export type OpenRemote = (url: string, ref: string | undefined) => Promise<Files | undefined>;

export class UnconnectedBase extends Unrenderable {
  constructor(file: string, written: string) {
    const url = withoutCredentials(written);
    super('unavailable', `${file} builds on ${url}, which is not connected. Connect that repository too.`, {
      connect: [url],
    });
  }
}

const ADDRESS =
  /^(?:git::)?(?<host>[a-z]+:\/\/[^/]*\/|[a-z][\w-]*@[^:/]+[:/]|github\.com[:/])(?<path>[^?]*)\??(?<query>.*)$/is;

/** As for Kustomize, the repository's name ends after `_git/NAME`, at `//`, at `.git`, or else after two steps. */
const REPOSITORY_ENDS = [
  /^(.*?_git\/[^/]+)(.*)$/s,
  /^(.*?)\/\/(.*)$/s,
  /^(.*?\.git)(\/.*|)$/s,
  /^([^/]*\/?[^/]*)(.*)$/s,
];

export function parseRemoteBase(reference: string): RemoteBase | undefined {
  const { host, path = '', query } = ADDRESS.exec(reference)?.groups ?? {};
  if (!host) return undefined;
  const [, repository = '', folder] = REPOSITORY_ENDS.map((end) => end.exec(path)).find(Boolean) ?? [];
  const parameters = new URLSearchParams(query);
  const origin = /^github\.com/i.test(host)
    ? 'https://github.com/'
    : host.replace(/^(https?:\/\/).*@/i, '$1');
  return {
    url: origin + repository,
    ref: parameters.get('ref') ?? parameters.get('version') ?? undefined,
    folder: fromRoot(folder),
  };
}
