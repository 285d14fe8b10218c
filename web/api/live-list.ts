import { NO_ROWS_YET, Replica } from '#core/list/replica.ts';
import { topicHook } from './topic.ts';

/** A list that follows the cluster while the component is mounted. With no query, it stays `loading`. */
export const useLiveList = topicHook('list', NO_ROWS_YET, () => new Replica());
