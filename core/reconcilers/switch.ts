import { toPointer } from '#core/json/pointer.ts';
import type { ReconcilerType } from './tool.ts';

/** A field, by JSON Pointer, with this value. Without a value, with any. */
export interface FieldMatch {
  field: string;
  value?: string | boolean;
}

/**
 * How a controller says that it has seen the pause. `kind` is for a sign that only one kind gives,
 * and `alsoIn` is the key in `status` under which it keeps a second list of conditions.
 */
export type Confirmation = { kind?: string } & (
  | FieldMatch
  | { condition: string; status?: string; reason?: string; alsoIn?: string }
);

/** Which values count as paused, where the written one is not the only one. */
export const READINGS = {
  'any-case': (found: string, written: string) => found.toLowerCase() === written.toLowerCase(),
  'go-true': (found: string) => /^(1|t|T|true|TRUE|True)$/.test(found),
  'not-go-false': (found: string) => !/^(0|f|F|false|FALSE|False)$/.test(found),
  present: () => true,
} satisfies Record<string, (found: string, written: string) => boolean>;

interface SwitchBase {
  /** Stored in clusters and typed in scripts, so it never changes. */
  id: string;
  /** The field that a pause sets, as a JSON Pointer, and its value. */
  field: string;
  value: string | boolean;
  counts?: keyof typeof READINGS;
  /** Other fields where the same value counts as paused. */
  alsoAt?: string[];
  /** Other ways in which the tool is paused. */
  alsoIf?: FieldMatch[];
  /** A map whose absence is a pause too. It is never created, and is removed where the CRD lacks `field`. */
  orWithout?: string;
  confirmedBy?: Confirmation;
  /** What a pause does, in a sentence for the user. */
  effect: string;
  /** What is lost by pausing. Such a switch needs a confirmation. */
  harm?: string;
}

/** Stops the work of the object that carries it, and so protects whatever that object reconciles. */
interface StopSwitch extends SwitchBase {
  kind: 'stop';
  /** The kinds that have it, by API group. "*.example.com" is any group below that, and "*" any kind. */
  kinds: Record<string, string[]>;
  /** An object of any kind has it too, if it has one of these fields. */
  orWith?: string[];
  /** Where the object lists what it applies. */
  inventory?: string;
  /** It does not keep the controller away from what it has made already. */
  protectsNothing?: true;
  /** It keeps the controller away from objects of these kinds, and from no others. */
  protectsOnly?: string[];
  /** What it stops, where that is only a part of the object's work. */
  part?: string;
  /** Never the default: the user must name it. */
  byNameOnly?: true;
  /** An owner that has the same switch copies its own setting over this one. */
  flowsDown?: true;
}

/** Keeps one reconciler away from the object that carries it. */
interface ProtectSwitch extends SwitchBase {
  kind: 'protect';
  from: ReconcilerType;
  /** Completes "Pause … for this object". */
  tool: string;
  /** It changes nothing unless the reconciler has this setting. */
  needs?: FieldMatch;
}

export type Switch = StopSwitch | ProtectSwitch;

/** Every field that can show the switch to be on. */
export function fieldsOf({ field, alsoAt = [], alsoIf = [] }: Switch): string[] {
  return [field, ...alsoAt, ...alsoIf.map((match) => match.field)];
}

export const annotation = (key: string): string => toPointer(['metadata', 'annotations', key]);
export const label = (key: string): string => toPointer(['metadata', 'labels', key]);
