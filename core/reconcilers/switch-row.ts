import type { TieId } from './ties.ts';

/** A field, by JSON Pointer, with this value. Without a value, with any. */
export interface Mark {
  field: string;
  value?: string | boolean;
}

/** How a controller says that it has seen the pause. `kind` is for a sign that only one kind gives. */
export type Confirmation = { kind?: string } & (
  | Mark
  | { condition: string; status?: string; reason?: string }
);

/** Which values count as paused, where the written one is not the only one. */
export const READINGS = {
  'any-case': (found: string, written: string) => found.toLowerCase() === written.toLowerCase(),
  'go-true': (found: string) => /^(1|t|T|true|TRUE|True)$/.test(found),
  'not-go-false': (found: string) => !/^(0|f|F|false|FALSE|False)$/.test(found),
  present: () => true,
} satisfies Record<string, (found: string, written: string) => boolean>;

interface SwitchRow {
  id: string;
  /** The field that a pause sets, as a JSON Pointer, and its value. */
  field: string;
  value: string | boolean;
  counts?: keyof typeof READINGS;
  /** Other fields where the same value counts as paused. */
  alsoAt?: string[];
  /** Other ways in which the tool is paused. */
  alsoIf?: Mark[];
  /** A map whose absence is a pause too. It is never created, and is removed where the CRD lacks `field`. */
  orWithout?: string;
  confirmedBy?: Confirmation;
  effect: string;
  /** What is lost by pausing. Such a switch needs a confirmation. */
  harm?: string;
}

/** Stops the work of the object that carries it, and so protects whatever that object reconciles. */
interface StopSwitch extends SwitchRow {
  kind: 'stop';
  /** The kinds that have it, by API group. "*.example.com" is any group below that, and "*" any kind. */
  kinds: Record<string, string[]>;
  /** An object of any kind has it too, if it has one of these fields. */
  orWith?: string[];
  /** Where the object lists what it applies. */
  inventory?: string;
  /** It does not keep the controller away from what it has made already. */
  protectsNothing?: true;
  byNameOnly?: true;
  /** An owner that has the same switch copies its own setting over this one. */
  flowsDown?: true;
}

/** Keeps one reconciler away from the object that carries it. */
interface ProtectSwitch extends SwitchRow {
  kind: 'protect';
  from: TieId;
  tool: string;
  /** It changes nothing unless the reconciler has this setting. */
  needs?: Mark;
}

export type Switch = StopSwitch | ProtectSwitch;

/** Every field that can show the switch to be on. */
export function fieldsOf({ field, alsoAt = [], alsoIf = [] }: Switch): string[] {
  return [field, ...alsoAt, ...alsoIf.map((mark) => mark.field)];
}
