import { Menu, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, NavLink, useLocation } from 'react-router';
import { findKind, pluralTitle } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { listUrl, pageUrl } from '#web/api/links.ts';
import { isCurrent, useScan } from '#web/api/survey.ts';
import { pages } from '#web/app/pages.tsx';
import type { Place } from '#web/app/place.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { sectionsOf } from './sections.ts';
import styles from './sidebar.module.css';

/** For names too long for the column. */
const SHORT_TITLES = new Map([
  ['HorizontalPodAutoscaler', 'Autoscalers'],
  ['CustomResourceDefinition', 'CRDs'],
]);

/** Where the window has no room for the sidebar, this opens it over the page until a link is followed. */
export function SidebarButton({ place, className }: { place: Place; className?: string }): ReactNode {
  const { key } = useLocation();
  const [openedAt, setOpenedAt] = useState<string>();
  if (openedAt && openedAt !== key) setOpenedAt(undefined);
  return (
    <>
      <Button
        className={className}
        variant="ghost"
        iconOnly
        aria-label="Menu"
        onClick={() => setOpenedAt(key)}
      >
        <Menu />
      </Button>
      {openedAt && (
        <Dialog bare drawer title="Menu" onClose={() => setOpenedAt(undefined)}>
          <Sidebar place={place} />
        </Dialog>
      )}
    </>
  );
}

export function Sidebar({ place: { context, namespace, kind } }: { place: Place }): ReactNode {
  const { resources = [], failures = [] } = useDiscovery(context).data ?? {};
  const scan = useScan({ context, namespace });
  const current = kind && findKind(resources, kind);
  const sections = sectionsOf(resources);
  if (current && !sections.some((section) => section.resources.includes(current))) {
    sections.push({ title: 'Other', resources: [current] });
  }
  return (
    <nav className={styles.sidebar} aria-label="Kinds">
      <div>
        {pages.map(
          ([name, { title, sidebar }]) =>
            sidebar && (
              <NavLink key={name} end to={pageUrl(context, name, namespace)}>
                <span>{title}</span>
                {sidebar.Mark && <sidebar.Mark context={context} namespace={namespace} />}
                {sidebar.count && scan && isCurrent(scan) && (
                  <span className={styles.count}>{sidebar.count(scan.survey)}</span>
                )}
              </NavLink>
            ),
        )}
      </div>
      {sections.map((section) => (
        <div key={section.title}>
          <p className={styles.heading}>{section.title}</p>
          {section.resources.map((resource) => (
            <Link
              key={resource.kind}
              to={listUrl(context, resource, namespace)}
              aria-current={resource === current ? 'page' : undefined}
            >
              <span>{SHORT_TITLES.get(resource.kind) ?? pluralTitle(resource)}</span>
            </Link>
          ))}
        </div>
      ))}
      <NavLink className={styles.all} to={pageUrl(context, 'kinds', namespace)}>
        All kinds…
        {failures.length > 0 && <TriangleAlert aria-label="Some API groups do not answer" />}
      </NavLink>
    </nav>
  );
}
