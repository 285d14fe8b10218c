import type { RouteObject } from 'react-router';
import { ApplicationRoute } from './application-route.tsx';
import { CrashScreen, NoSuchPage } from './dead-ends.tsx';
import { PageRoute, pages } from './pages.tsx';
import { CreateRoute, ListRoute, ObjectRoute, StartRoute } from './screens.tsx';
import { SessionGate } from './session/session-gate.tsx';
import { Shell } from './shell/shell.tsx';

/** The other half of web/api/links.ts. */
export const routes: RouteObject[] = [
  {
    Component: SessionGate,
    ErrorBoundary: CrashScreen,
    children: [
      { index: true, Component: StartRoute },
      {
        path: 'c/:context/:namespace',
        Component: Shell,
        children: [
          {
            // A screen that crashes leaves the shell standing.
            ErrorBoundary: CrashScreen,
            children: [
              ...pages.map(([path, page]) => ({
                path,
                index: path === '',
                element: <PageRoute page={page} />,
              })),
              { path: 'applications/:applicationType/:applicationName', Component: ApplicationRoute },
              { path: 'create/:type', Component: CreateRoute },
              { path: ':type', Component: ListRoute },
              { path: ':type/:name/:tab?', Component: ObjectRoute },
            ],
          },
        ],
      },
      { path: '*', Component: NoSuchPage },
    ],
  },
];
