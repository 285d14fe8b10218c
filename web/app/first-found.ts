import { useEffect } from 'react';
import { useLocation, useNavigate } from 'react-router';

/** Kept with the history entry. */
interface Fallbacks {
  orElse?: string[];
}

/** Goes to the first URL at once, without waiting for a cluster. Its page moves on to the next if it finds nothing. */
export function useGoToFirst(): (urls: string[]) => void {
  const navigate = useNavigate();
  return ([first = '', ...orElse]) => void navigate(first, { state: { orElse } satisfies Fallbacks });
}

/** The other half. Returns whether the page is on its way out. */
export function useFallback(isMissing: boolean): boolean {
  const navigate = useNavigate();
  const { orElse } = (useLocation().state ?? {}) as Fallbacks;
  const isLeaving = isMissing && !!orElse?.length;
  useEffect(() => {
    const [next, ...rest] = orElse ?? [];
    if (isMissing && next)
      void navigate(next, { replace: true, state: { orElse: rest } satisfies Fallbacks });
  }, [isMissing, orElse, navigate]);
  return isLeaving;
}
