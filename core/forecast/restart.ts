import type { Forecast } from '#core/api/edit.ts';

/** A verdict is about the mark, and nobody can take back the restart. This says what it means for the Pods. */
export function asRestart(forecast: Forecast): Forecast {
  if (forecast.verdict === 'stays' || forecast.verdict === 'blocks') return forecast;
  const again =
    forecast.verdict === 'reverted' ? 'They restart again then.' : 'If so, they restart again then.';
  // A reason may end in the cluster's own message, which has no full stop.
  const reason = forecast.reason.replace(/\.?$/, '.');
  return { ...forecast, reason: `${reason} The Pods restart now all the same. ${again}` };
}
