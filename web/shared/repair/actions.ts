import type { RepairRequest } from '#core/api/ownership.ts';

export const ACTIONS: Record<RepairRequest['action'], { verb: string; done: string; about: string }> = {
  release: { verb: 'Release', done: 'Released', about: 'The owner lets go, and the value stays.' },
  'hand-over': { verb: 'Hand over', done: 'Handed over', about: 'Another manager becomes the owner.' },
  adopt: {
    verb: 'Adopt',
    done: 'Adopted',
    about: 'An applier takes the fields, so that dropping one from its manifest deletes it.',
  },
};
