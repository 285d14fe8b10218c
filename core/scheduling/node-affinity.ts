import type { NodeFacts } from '#core/api/scheduling.ts';
import { type Json, listAt, stringAt } from '#core/json/value.ts';

export interface Requirement {
  /** It tests the Node's name, which is the one field that can be tested, rather than a label. */
  onName: boolean;
  key: string;
  operator: string;
  values: string[];
}

/** A Node must meet every requirement of at least one term. */
export type Term = Requirement[];

export function readTerm(term: Json): Term {
  return ['matchExpressions', 'matchFields'].flatMap((list) =>
    listAt(term, list).map((entry) => ({
      onName: list === 'matchFields',
      key: stringAt(entry, 'key') ?? '',
      operator: stringAt(entry, 'operator') ?? '',
      values: listAt(entry, 'values').map((value) => stringAt(value) ?? ''),
    })),
  );
}

export function labelOn({ labels }: NodeFacts, key: string): string | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}

const isInteger = (text: string | undefined): text is string => /^[+-]?\d+$/.test(text ?? '');

export function meets(node: NodeFacts, { onName, key, operator, values }: Requirement): boolean {
  const found = onName ? node.name : labelOn(node, key);
  const listed = found !== undefined && values.includes(found);
  if (operator === 'In' || operator === 'NotIn') return listed === (operator === 'In');
  if (operator === 'Exists') return found !== undefined;
  if (operator === 'DoesNotExist') return found === undefined;
  const [bound] = values;
  if (!isInteger(found) || !isInteger(bound)) return false;
  return operator === 'Gt'
    ? BigInt(found) > BigInt(bound)
    : operator === 'Lt' && BigInt(found) < BigInt(bound);
}

const VALUES_NAMED = 5;

export function describeRequirement({ key, operator, values }: Requirement): string {
  const unnamed = values.length > VALUES_NAMED ? ` and ${values.length - VALUES_NAMED} more` : '';
  const list = values.length > 0 ? ` (${values.slice(0, VALUES_NAMED).join(', ')}${unnamed})` : '';
  return `${key} ${operator}${list}`;
}
