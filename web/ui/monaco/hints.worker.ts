import { expose } from 'comlink';
import { hintsOf } from '#core/schema/hints.ts';

expose(hintsOf);
