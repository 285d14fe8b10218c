import { createContext } from 'react';
import type { ObjectRef } from '#core/api/common.ts';

type Open = (context: string, workloads: ObjectRef[]) => void;

/** Opens the review of restarts. The shell provides it, since that review is built on this folder. */
export const ReviewRestarts = createContext<Open | undefined>(undefined);
