import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Document, Line, Span } from '#core/handover/document.ts';
import { showUnprintable } from '#core/yaml/write-scalar.ts';
import { objectUrl } from '#web/api/links.ts';
import styles from './handover.module.css';

function SpanView({ span, context }: { span: Span; context: string }): ReactNode {
  if (typeof span === 'string') return showUnprintable(span);
  if ('strong' in span) return <strong>{showUnprintable(span.strong)}</strong>;
  if ('url' in span) {
    return (
      <a href={span.url} target="_blank" rel="noreferrer">
        {span.url}
      </a>
    );
  }
  const text = showUnprintable(span.code);
  return span.object ? (
    <Link to={objectUrl(span.context ?? context, span.object)}>{text}</Link>
  ) : (
    <code>{text}</code>
  );
}

/** The report as its Markdown reads, with a link to each object. */
export function DocumentView({ document, context }: { document: Document; context: string }): ReactNode {
  const spans = (line: Line): ReactNode =>
    line.map((span, at) => <SpanView key={at} span={span} context={context} />);
  return (
    <article className={styles.document} aria-label="Report">
      {document.lead.map((line, at) => (
        <p key={at}>{spans(line)}</p>
      ))}
      {document.sections.map(({ title, items }) => (
        <section key={title} aria-label={title}>
          <h2>{title}</h2>
          <ul>
            {items.map(({ head, details = [] }, index) => (
              <li key={index}>
                {spans(head)}
                {details.map((line, at) => (
                  <p key={at}>{spans(line)}</p>
                ))}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </article>
  );
}
