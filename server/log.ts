import { type DestinationStream, destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** JSON lines on stderr. Callers log names, codes and times: never a body, a header or a failure's message. */
export function createLog(
  level = 'warn',
  stream: DestinationStream = destination({ dest: 2, sync: true }),
): Logger {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: withoutMessage },
    },
    stream,
  );
}

/** Even a bug's message can quote the data that caused it. Where it was thrown is enough to find it. */
function withoutMessage(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const lines = (error.stack ?? '').split('\n').slice(error.message.split('\n').length);
  return {
    type: error.name,
    stack: lines.map((line) => line.trim()).filter((line) => line.startsWith('at ')),
  };
}
