import type { Connection, ConnectRequest, MirrorProgress } from '#core/api/repositories.ts';
import type { Commit } from '#core/api/source.ts';
import type { Files } from '#core/source/files.ts';

/** Where a repository's new commits are made, and where they are pushed. */
export interface Outlet {
  gitDir: string;
  /** A mirror's branches are the remote's, so there a new one is kept out of sight until it is pushed. */
  isClone: boolean;
  /** Absent for a clone that has no remote. */
  remote?: { target: string; transports: string[] };
}

/** `time` is when it was committed. `parent` is its first, and is absent where the history starts or is cut off. */
export type LoggedCommit = Commit & { id: string; parent?: string };

/** A connected repository: a mirror in the cache, the user's own clone, or a chart in a Helm repository. */
export interface Repository {
  /**
   * The full ID of a commit, a branch or a tag, or with no name of the default branch. A mirror fetches if it lacks
   * the commit, or if `fresh` asks where a branch is now. A clone is read as it is.
   */
  resolve(name: string | undefined, options?: { fresh?: boolean }): Promise<string>;
  /** The branch that `resolve` takes this name for. Nothing for a tag or a commit. */
  branchOf(name: string | undefined): Promise<string | undefined>;
  outlet(): Promise<Outlet>;
  /** Where the branch that has this commit was at an earlier time, going by the dates of its commits. */
  commitAsOf(commit: string, time: Date): Promise<string | undefined>;
  filesAt(commit: string): Files;
  /** Where a path leads once its links are followed. */
  realPath(commit: string, file: string): Promise<string>;
  /** When it was committed, in milliseconds since 1970. */
  timeOf(commit: string): Promise<number>;
  /** The last commits of this one's branch that touched any of the paths, newest first. A merge stands for its commits. */
  log(commit: string, paths: string[], limit: number): Promise<LoggedCommit[]>;
  /** The last commit to change each line, from line 1 on. Nothing where a shallow clone cannot tell. */
  blame(commit: string, file: string): Promise<((Commit & { id: string }) | undefined)[]>;
}

export interface ConnectOptions {
  signal?: AbortSignal;
  onProgress?: (progress: MirrorProgress) => void;
}

/** The repositories that the user has connected. A server for a team has none. */
export interface Repositories {
  /** Nothing if it is not connected. Fetches nothing. `among` has all repositories of its source, the main one first. */
  find(url: string, among?: string[]): Promise<Repository | undefined>;
  /** As `find`, for one chart of a Helm repository. */
  findChart(url: string, chart: string): Promise<Repository | undefined>;
  list(): Promise<Connection[]>;
  /** Nothing is stored unless the repository can be read. */
  connect(request: ConnectRequest, options?: ConnectOptions): Promise<Connection>;
  /** Deletes its mirror too. A clone is left as it is. */
  remove(url: string): Promise<void>;
}
