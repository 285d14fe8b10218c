import { useCallback, useState } from 'react';
import { NavigationType, useNavigationType, useSearchParams } from 'react-router';

/** Each is a parameter of the URL, which leaves out those that have these values. */
const USUAL = {
  pod: '',
  container: '',
  since: '',
  q: '',
  previous: false,
  filter: false,
  // On a phone, the time and the Pod alone would fill a line.
  wrap: matchMedia('(width < 768px)').matches,
  follow: true,
};

export type Choices = typeof USUAL;
export type Choose = (change: Partial<Choices>) => void;

function read(params: URLSearchParams): Choices {
  const entries = Object.entries(USUAL).map(([name, usual]) => {
    const text = params.get(name);
    return [name, text === null ? usual : typeof usual === 'string' ? text : text !== 'false'];
  });
  return Object.fromEntries(entries) as Choices;
}

function written(choices: Choices, others: URLSearchParams): URLSearchParams {
  const params = new URLSearchParams(others);
  for (const [name, value] of Object.entries(choices)) {
    if (value === USUAL[name as keyof Choices]) params.delete(name);
    else params.set(name, String(value));
  }
  return params;
}

/** The URL is read back only after a link or Back: a router's update comes too late for typing and scrolling. */
export function useChoices(): [Choices, Choose] {
  const [params, setParams] = useSearchParams();
  const replaced = useNavigationType() === NavigationType.Replace;
  const [state, setState] = useState(() => ({ params, choices: read(params) }));
  if (state.params !== params && !replaced) setState({ params, choices: read(params) });
  const choose = useCallback<Choose>(
    (change) => {
      const choices = { ...state.choices, ...change };
      setState({ params, choices });
      setParams(written(choices, params), { replace: true });
    },
    [state.choices, params, setParams],
  );
  return [state.choices, choose];
}
