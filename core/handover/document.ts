import type { ObjectRef } from '#core/api/common.ts';

// A report as data, so that the page and the Markdown cannot say different things.

/** Any part may hold text from a cluster. A plain string is prose, and a `url` has passed `webLink`. */
export type Span =
  | string
  | { strong: string }
  | { code: string; object?: ObjectRef; context?: string }
  | { url: string };

export type Line = Span[];

export interface Item {
  head: Line;
  details?: Line[];
}

export interface Section {
  title: string;
  items: Item[];
}

export interface Document {
  title: Line;
  /** Paragraphs. */
  lead: Line[];
  sections: Section[];
}

type Part = Span | Line | false | undefined;

/** Joins the parts that are there. */
export function joined(separator: string, ...parts: Part[]): Line {
  return parts
    .flatMap((part) => (part ? [[part].flat()] : []))
    .filter((part) => part.length > 0)
    .flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}
