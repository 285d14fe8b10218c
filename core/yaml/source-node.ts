import type { Json } from '#core/json/value.ts';

/** Lines count from 1, and both ends are included. */
export interface Lines {
  start: number;
  end: number;
}

/** A value, and where it is written. */
export interface SourceNode {
  value: Json;
  /** From its key or dash to the end of its value. */
  lines: Lines;
  /** The offset of its key or dash. */
  start: number;
  valueStart: number;
  valueEnd: number;
  /** `block` and `flow` are maps and lists, laid out by indentation or in brackets. */
  style: 'block' | 'flow' | 'block-scalar' | 'scalar';
  /** By key or position, as written: what an alias or a merge key brings in is not here. */
  children: ReadonlyMap<string, SourceNode>;
}
