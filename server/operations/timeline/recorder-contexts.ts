import type { ClusterClient } from '#server/cluster/client.ts';
import type { Contexts } from '#server/cluster/contexts.ts';
import { recorderOf } from './recorder.ts';

export interface Recording {
  /** The same contexts. Asking these for a client starts its recorder. */
  contexts: Contexts;
  stop: () => Promise<void>;
}

/** Records in the current context, with these namespaces for this run, and in any context that is opened later. */
export async function startRecording(contexts: Contexts, namespaces: string[] = []): Promise<Recording> {
  const inUse = new Map<string, ClusterClient>();
  function client(name?: string): ClusterClient {
    const opened = contexts.client(name);
    inUse.set(opened.context, opened);
    void recorderOf(opened).start();
    return opened;
  }
  async function stop(): Promise<void> {
    await Promise.all([...inUse.values()].map((each) => recorderOf(each).stop()));
  }

  try {
    for (const namespace of namespaces)
      await recorderOf(client()).followNamespace(namespace, true, { remember: false });
  } catch (error) {
    await stop();
    throw error;
  }
  try {
    client();
  } catch {
    // The page says what is wrong with the current context, and offers the others.
  }
  return { contexts: { ...contexts, client }, stop };
}
