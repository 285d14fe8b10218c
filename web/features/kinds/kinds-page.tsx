import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { namesOfKind, pluralTitle } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { listUrl } from '#web/api/links.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { bestMatches } from '#core/text/best-matches.ts';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { useSearchText } from '#web/ui/use-search-text.ts';
import styles from './kinds-page.module.css';

export function KindsPage({ context, namespace }: { context: string; namespace?: string }): ReactNode {
  const discovery = useDiscovery(context, { fresh: true });
  const { data, refetch } = discovery;
  const error = useLastError(discovery);
  const [search, setSearch] = useSearchText();
  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;

  const inOrder = data.resources.toSorted((a, b) => a.kind.localeCompare(b.kind));
  const shown = bestMatches(inOrder, search, (resource) => [...namesOfKind(resource), resource.apiVersion]);
  const versions = [...new Set(shown.map(({ apiVersion }) => apiVersion))].toSorted(
    (a, b) =>
      Number(a.includes('.')) - Number(b.includes('.')) ||
      Number(a.includes('/')) - Number(b.includes('/')) ||
      a.localeCompare(b),
  );
  return (
    <>
      <PageHeader
        title="All kinds"
        details={shown.length}
        actions={
          <Input
            type="search"
            aria-label="Filter kinds"
            placeholder="Name, short name or group"
            size={30}
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        }
      />
      <div className={styles.groups}>
        {data.failures.map(({ apiVersion, message }) => (
          <Notice
            key={apiVersion}
            className={styles.failure}
            tone="warn"
            title={`${apiVersion} does not answer, so its kinds are missing.`}
          >
            {message}
          </Notice>
        ))}
        {versions.map((version) => (
          <section key={version} className={styles.group}>
            <h2>{version}</h2>
            <ul>
              {shown
                .filter(({ apiVersion }) => apiVersion === version)
                .map((resource) => (
                  <li key={resource.kind}>
                    {resource.verbs.includes('list') ? (
                      <Link to={listUrl(context, resource, namespace)}>
                        {pluralTitle(resource)} <small>{resource.shortNames.join(', ')}</small>
                      </Link>
                    ) : (
                      <span>
                        {pluralTitle(resource)} <small>no list</small>
                      </span>
                    )}
                  </li>
                ))}
            </ul>
          </section>
        ))}
        {shown.length === 0 && <EmptyState icon={SearchX} title={`No kind matches “${search}”`} />}
      </div>
    </>
  );
}
