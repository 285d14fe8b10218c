import { showUnprintable } from '#core/yaml/write-scalar.ts';
import type { Document, Item, Line, Span } from './document.ts';

// Text from a cluster stays text. A backslash would not do: GitHub links `\@name` and `http\://` all the same.
// Nothing acts inside a code span, so each word that could act goes into one.

/** Markup, HTML, an entity, mathematics, a mention, a reference, an emoji's name or a link. */
const ACTIVE = /[\\`*_~[\]<>|&$@#]|\B:[\w+-]+:|:\/\/|www\./i;
/** At the start of a line: a list, a rule or a heading's underline. */
const OPENS_BLOCK = /^([-+=]|\d+[.)]$)/;

const oneLine = (text: string): string => showUnprintable(text.replaceAll(/[\t\n\r]+/g, ' '));

function codeSpan(raw: string): string {
  const text = oneLine(raw) || ' ';
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  // One space is stripped from each end, if both have one.
  const pad = /^`|`$|^ .*[^ ].* $/.test(text) ? ' ' : '';
  return fence + pad + text + pad + fence;
}

function prose(text: string, startsLine: boolean): string {
  const words = oneLine(startsLine ? text.trimStart() : text);
  return words.replaceAll(/[^ ]+/g, (word, at: number) =>
    ACTIVE.test(word) || (startsLine && at === 0 && OPENS_BLOCK.test(word)) ? codeSpan(word) : word,
  );
}

function spanText(span: Span, index: number): string {
  if (typeof span === 'string') return prose(span, index === 0);
  if ('strong' in span) return `**${prose(span.strong, false)}**`;
  if ('code' in span) return codeSpan(span.code);
  // A link shows its whole address.
  return /[<>]/.test(span.url) ? codeSpan(span.url) : `<${span.url}>`;
}

/** Neighbouring prose is one text first, since two harmless halves can make a link. */
function lineText(line: Line): string {
  const spans: Line = [];
  for (const span of line) {
    const last = spans.at(-1);
    if (typeof span === 'string' && typeof last === 'string') spans[spans.length - 1] = last + span;
    else spans.push(span);
  }
  // Two code spans that touch would read as one fence.
  return spans
    .map(spanText)
    .reduce((text, next) => text + (text.endsWith('`') && next[0] === '`' ? ' ' : '') + next, '');
}

const itemText = ({ head, details = [] }: Item): string =>
  [`- ${lineText(head)}`, ...details.map((line) => `  - ${lineText(line)}`)].join('\n');

export function toMarkdown({ title, lead, sections }: Document): string {
  const body = sections.flatMap((section) => [`## ${section.title}`, section.items.map(itemText).join('\n')]);
  return [`# ${lineText(title)}`, ...lead.map(lineText), ...body].join('\n\n');
}
