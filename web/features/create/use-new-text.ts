import { useState } from 'react';
import type { KindRef } from '#core/api/common.ts';
import { starterText } from '#core/lifecycle/starter.ts';
import { createUrl } from '#web/api/links.ts';

/** In memory only, since a manifest may hold a Secret's values. */
const unsent = new Map<string, string>();

addEventListener('beforeunload', (event) => {
  if (unsent.size > 0) event.preventDefault();
});

interface NewText {
  text: string;
  setText: (text: string) => void;
  forget: () => void;
}

/** The text of a new object, which is still there when the user looks something up and comes back. */
export function useNewText(context: string, kind: KindRef): NewText {
  const key = createUrl(context, kind);
  const [text, setText] = useState(unsent.get(key) ?? starterText(kind));
  return {
    text,
    setText: (typed) => {
      unsent.set(key, typed);
      setText(typed);
    },
    forget: () => void unsent.delete(key),
  };
}
