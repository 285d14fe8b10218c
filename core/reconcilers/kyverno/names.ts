import type { Names } from '#core/reconcilers/tool.ts';

export const MANAGER = 'background-controller';
/** A policy with `useServerSideApply` writes under the second. */
export const MANAGERS = [MANAGER, 'kyverno-generate'];

export const kyvernoNames: Names = {
  managers: MANAGERS.map((manager) => ({
    manager,
    name: 'Kyverno',
    about: 'A Kyverno policy generates or mutates this.',
    reconciles: true,
  })),
};
