import type { z } from 'zod';
import { countOf, listOf } from '#core/words.ts';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
};

const UNITS: Record<string, string> = { string: 'character', array: 'item' };

const OTHER = 'has a form that is not accepted';

function bound(side: 'at least' | 'at most', limit: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return unit
    ? `must have ${side} ${countOf(Number(limit), unit)}`
    : `must be ${side} ${limit.toLocaleString('en')}`;
}

/** The rule that a value broke, as the end of a sentence that starts with its name. A schema's own message wins. */
export function ruleOf(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPES[issue.expected] ?? 'an object'}`;
    case 'too_small':
      if (issue.origin in UNITS && issue.minimum === 1) return 'must not be empty';
      return issue.inclusive
        ? bound('at least', issue.minimum, issue.origin)
        : `must be over ${issue.minimum}`;
    case 'too_big':
      return issue.inclusive
        ? bound('at most', issue.maximum, issue.origin)
        : `must be under ${issue.maximum}`;
    case 'invalid_value':
      return `must be one of: ${issue.values.map(String).join(', ')}`;
    case 'invalid_format':
      return issue.format === 'datetime' ? 'must be written as in 2026-01-31T09:30:00Z' : OTHER;
    case 'unrecognized_keys':
      return `does not take ${listOf(issue.keys.map((key) => `"${key}"`))}`;
    default:
      return OTHER;
  }
}
