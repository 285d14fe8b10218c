/** Receives one line of progress, meant for the user. */
export type Log = (line: string) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
