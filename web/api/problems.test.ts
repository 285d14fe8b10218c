import { expect, test, vi } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { ProblemsReplica } from './problems.ts';

vi.mock('./socket.ts', () => ({}));

const LOST = new Failure('unavailable', 'Lost.');
const problems = [{ uid: 'web' }];

test('problems outlive a lost connection, as stale, until everything has been read again', () => {
  const replica = new ProblemsReplica();
  replica.apply({ problems, status: { state: 'live' } });
  replica.interrupt(LOST);
  for (const status of [{ state: 'loading' }, { state: 'failed', error: LOST.toBody() }]) {
    replica.apply({ problems: [], status });
    expect(replica.snapshot).toMatchObject({ state: 'stale', problems, total: 1 });
  }
  replica.apply({ problems: [], status: { state: 'live' } });
  expect(replica.snapshot).toMatchObject({ state: 'live', problems: [], error: undefined });
});

test('problems stay on screen while one socket takes over from another', () => {
  const replica = new ProblemsReplica();
  replica.apply({ problems, status: { state: 'live' } });
  replica.startOver();
  replica.apply({ problems: [], status: { state: 'loading' } });
  expect(replica.snapshot).toMatchObject({ state: 'loading', problems });
  replica.apply({ problems: [], status: { state: 'failed', error: LOST.toBody() } });
  expect(replica.snapshot).toMatchObject({ state: 'stale', problems });
  replica.apply({ problems: [], status: { state: 'live' } });
  expect(replica.snapshot.problems).toEqual([]);
});

test('the calm of the last socket does not hide what the next has found so far', () => {
  const replica = new ProblemsReplica();
  replica.apply({ problems: [], status: { state: 'live' } });
  replica.startOver();
  replica.apply({ problems, status: { state: 'loading' } });
  expect(replica.snapshot).toMatchObject({ state: 'loading', problems });
});

test('a connection that is lost before anything was read is a failure', () => {
  const replica = new ProblemsReplica();
  replica.interrupt(LOST);
  expect(replica.snapshot.state).toBe('failed');
});
