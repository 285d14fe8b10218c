import { Fragment, type ReactNode } from 'react';

/** A taint or a toleration as text. A narrow column breaks it between its parts. */
export function Rule({ text }: { text: string }): ReactNode {
  return (
    <code>
      {text.split(/(?<=[=:/])/).map((part, index) => (
        <Fragment key={index}>
          {part}
          <wbr />
        </Fragment>
      ))}
    </code>
  );
}
