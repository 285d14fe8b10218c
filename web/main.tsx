import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './ui/theme.css';
import './ui/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createBrowserRouter } from 'react-router';
import { RouterProvider } from 'react-router/dom';
import { BASE_PATH } from './api/base.ts';
import { createQueryClient } from './api/query-client.ts';
import { takeTokenFromAddress } from './api/token.ts';
import { routes } from './app/routes.tsx';
import { keepFocusIn } from './ui/keep-focus.ts';
import { startTheme } from './ui/theme.ts';
import { Toaster } from './ui/toast.tsx';
import { ignoreHeldEnter } from './ui/use-shortcut.ts';

takeTokenFromAddress();
startTheme();
addEventListener('keydown', ignoreHeldEnter, true);

const queryClient = createQueryClient();
const router = createBrowserRouter(routes, { basename: BASE_PATH });

// A new token arrives without a page load when its link is opened over this page, or in another tab.
addEventListener('hashchange', () => takeTokenFromAddress() && void queryClient.invalidateQueries());
addEventListener(
  'storage',
  () =>
    void queryClient.invalidateQueries({
      predicate: ({ state, queryKey }) => !!state.error || queryKey[0] === 'session',
    }),
);

const root = document.getElementById('root') as HTMLElement;
keepFocusIn(root);
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400}>
        <RouterProvider router={router} />
        <Toaster navigate={(to) => router.navigate(to)} />
      </Tooltip.Provider>
    </QueryClientProvider>
  </StrictMode>,
);
