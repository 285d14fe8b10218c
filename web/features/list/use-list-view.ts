import { useSearchParams } from 'react-router';

/** How a list is looked at. It lives in the URL, so it can be shared and survives Back. */
export interface ListView {
  filter: string;
  labels: string;
  /** A manager's raw name. */
  owner: string;
  paused: boolean;
  unhealthy: boolean;
  /** A column's id. */
  sort: string;
  descending: boolean;
  wide: boolean;
}

function readView(params: URLSearchParams): ListView {
  return {
    filter: params.get('filter') ?? '',
    labels: params.get('labels') ?? '',
    owner: params.get('owner') ?? '',
    paused: params.has('paused'),
    unhealthy: params.has('unhealthy'),
    sort: params.get('sort') ?? '',
    descending: params.has('descending'),
    wide: params.has('wide'),
  };
}

export function useListView(): [ListView, (change: Partial<ListView>) => void] {
  const [params, setParams] = useSearchParams();

  function changeView(change: Partial<ListView>): void {
    // The router's copy lags by a render, which would undo one of two quick changes.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(change)) {
      if (value) next.set(name, String(value));
      else next.delete(name);
    }
    setParams(next, { replace: true });
  }

  return [readView(params), changeView];
}
