import { useState } from 'react';
import { useSearchParams } from 'react-router';

/** The text of a search field. It is mirrored in the URL and not read back: a router's update comes too late for typing. */
export function useSearchText(): [string, (text: string) => void] {
  const [params, setParams] = useSearchParams();
  const [text, setText] = useState(params.get('q') ?? '');
  function change(next: string): void {
    const { q: _, ...others } = Object.fromEntries(params);
    setText(next);
    setParams(next ? { ...others, q: next } : others, { replace: true });
  }
  return [text, change];
}
