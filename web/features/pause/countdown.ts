/** "2 h 5 min", and seconds in the last ten minutes. */
export function describeSpan(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  // Rounded where no seconds follow, so that a fresh pause reads as long as was asked for.
  const minutes = (seconds < 600 ? Math.floor : Math.round)(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  if (minutes >= 10) return `${minutes} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** The duration that moves a pause's end by `minutes`. An overdue pause counts from now. */
export function extendedBy(minutes: number, until: string, now: number): string {
  const left = Math.max(0, Math.round((Date.parse(until) - now) / 1000));
  return `${left + minutes * 60}s`;
}
