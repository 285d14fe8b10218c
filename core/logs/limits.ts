export const LOG_LIMITS = {
  /** Each needs a connection to the cluster of its own. */
  containers: 100,
  /** Pods that are offered by name. */
  pods: 1000,
  /** The history of each container, unless a time is chosen. */
  tail: 1000,
  lineLength: 16_384,
  /** A line with more changes of colour is shown plain. */
  styles: 100,
  /** What a page keeps, in lines and in characters. */
  lines: 50_000,
  characters: 16_000_000,
};
