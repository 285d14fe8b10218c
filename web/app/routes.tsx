import type { RouteObject } from 'react-router';
import { CrashScreen, NoSuchPage } from './dead-ends.tsx';
import {
  ApplyRoute,
  BundlesRoute,
  CreateRoute,
  KindsRoute,
  ListRoute,
  ObjectRoute,
  StartRoute,
  SurveyRoute,
} from './screens.tsx';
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
              { index: true, element: <SurveyRoute view="overview" /> },
              { path: 'paused', element: <SurveyRoute view="paused" /> },
              { path: 'manual-changes', element: <SurveyRoute view="manual" /> },
              { path: 'bundles', Component: BundlesRoute },
              { path: 'apply', Component: ApplyRoute },
              { path: 'kinds', Component: KindsRoute },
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
