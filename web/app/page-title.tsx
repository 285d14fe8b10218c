import { useEffect } from 'react';

/** Names the browser's tab, most particular part first. */
export function PageTitle({ parts }: { parts: (string | undefined)[] }): null {
  const title = [...parts, 'Kadastre'].filter(Boolean).join(' · ');
  useEffect(() => {
    document.title = title;
  }, [title]);
  return null;
}
