const MEBI = 1024 * 1024;

/** Kubernetes takes a request of 3 MiB. The rest is room for indentation and for many documents. */
export const MAX_CHARACTERS = 16 * MEBI;

/**
 * Levels of maps and lists. Large CRDs reach about 25. The API server takes 10,000,
 * but the parser recurses, and a few times this limit overflows its stack.
 */
export const MAX_DEPTH = 256;

/** How much text, measured as JSON, the aliases of one input may stand for. */
export const MAX_ALIAS_EXPANSION = 4 * MEBI;

export const LIMIT_MESSAGES = {
  size: `The text is longer than the limit of ${MAX_CHARACTERS / MEBI} MiB.`,
  depth: `Maps and lists are nested deeper than the limit of ${MAX_DEPTH} levels.`,
  aliases: `Aliases expand to more than the limit of ${MAX_ALIAS_EXPANSION / MEBI} MiB.`,
};
