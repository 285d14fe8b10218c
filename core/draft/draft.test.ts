import { describe, expect, test } from 'vitest';
import { editRequest, isDirty, isReplaced, openDraft, reduceDraft, undecided } from './draft.ts';

const view = (yaml, resourceVersion = '1', uid = 'first') => ({ uid, resourceVersion, yaml, fields: [] });
const after = (...events) => events.reduce(reduceDraft, openDraft(view('a: 1\n')));
const typed = (text) => ({ type: 'typed', text });
const observed = (...args) => ({ type: 'observed', view: view(...args) });

describe('a clean draft', () => {
  test('follows the live object, and starts a new undo history', () => {
    const draft = after(observed('a: 2\n', '2'));
    expect(draft).toMatchObject({ text: 'a: 2\n', base: { resourceVersion: '2' }, epoch: 1 });
    expect(isDirty(draft)).toBe(false);
  });

  test('follows a replacement', () => {
    expect(isReplaced(after(observed('a: 2\n', '2', 'second')))).toBe(false);
  });

  test('keeps its undo history when only the status moved', () => {
    expect(after(observed('a: 1\n', '2'))).toMatchObject({ base: { resourceVersion: '2' }, epoch: 0 });
  });
});

describe('a draft that a button opened', () => {
  const base = view('a: 1\n');
  const opened = openDraft(base, { base, text: base.yaml, change: { merge: { a: 2 } } });

  test('keeps its change and its approvals while the object moves', () => {
    const draft = [{ type: 'approved', id: 'a' }, observed('a: 3\n', '2')].reduce(reduceDraft, opened);
    expect(draft).toMatchObject({ change: opened.change, approved: ['a'], revision: 1 });
    expect(isDirty(draft)).toBe(true);
  });

  test('is clean once it is discarded or written', () => {
    expect(isDirty(reduceDraft(opened, { type: 'discarded' }))).toBe(false);
    const written = reduceDraft(opened, { type: 'written', text: base.yaml, view: view('a: 2\n', '2') });
    expect(written.text).toBe('a: 2\n');
    expect(isDirty(written)).toBe(false);
  });
});

describe('a dirty draft', () => {
  test('keeps its base, text and undo history when the object changes', () => {
    const draft = after(typed('a: 5\n'), observed('a: 1\nb: 2\n', '2'));
    expect(draft.epoch).toBe(0);
    expect(editRequest(draft)).toEqual({
      uid: 'first',
      resourceVersion: '1',
      base: 'a: 1\n',
      draft: 'a: 5\n',
      take: [],
      binary: [],
    });
  });

  test('needs a new review when the manifest changes, but not when the status does', () => {
    const { revision } = after(typed('a: 5\n'));
    expect(after(typed('a: 5\n'), observed('a: 1\n', '2')).revision).toBe(revision);
    expect(after(typed('a: 5\n'), observed('a: 2\n', '2')).revision).not.toBe(revision);
  });

  test('needs a new review when a field gains an owner, unless it is in the status', () => {
    const claimed = (...path) => {
      const fields = [{ path, owners: [{ manager: 'helm', operation: 'Apply' }] }];
      return after(typed('a: 5\n'), { type: 'observed', view: { ...view('a: 1\n'), fields } }).revision;
    };
    expect(claimed('f:status', 'f:ready')).toBe(after(typed('a: 5\n')).revision);
    expect(claimed('f:a')).not.toBe(after(typed('a: 5\n')).revision);
  });

  test('survives a replacement, and still names the object that it was made from', () => {
    const draft = after(typed('a: 5\n'), observed('a: 1\n', '2', 'second'));
    expect(isReplaced(draft)).toBe(true);
    expect(editRequest(draft)).toMatchObject({ uid: 'first', draft: 'a: 5\n' });
  });

  test.each([{ type: 'discarded' }, typed('a: 1\n'), { type: 'rewritten', from: 'a: 5\n', text: 'a: 1\n' }])(
    'catches up and forgets its approvals once $type leaves it clean',
    (event) => {
      const draft = after(typed('a: 5\n'), { type: 'approved', id: 'a' }, observed('a: 2\n', '2'), event);
      expect(draft).toMatchObject({ text: 'a: 2\n', approved: [] });
    },
  );

  test('moves onto a newer view', () => {
    const onto = view('a: 1\nb: 2\n', '2');
    const draft = after(typed('a: 5\n'), { type: 'rebased', from: 'a: 5\n', text: 'a: 5\nb: 2\n', onto });
    expect(editRequest(draft)).toMatchObject({
      resourceVersion: '2',
      base: onto.yaml,
      draft: 'a: 5\nb: 2\n',
    });
  });

  test.each(['rewritten', 'rebased'])('ignores a %s text that was typed over meanwhile', (type) => {
    const draft = after(typed('a: 56\n'), { type, from: 'a: 5\n', text: 'a: 9\n', onto: view('a: 2\n') });
    expect(draft).toMatchObject({ text: 'a: 56\n', base: { yaml: 'a: 1\n' } });
  });
});

test('a conflict waits until its own id is approved', () => {
  const takenFrom = [{ manager: 'helm', operation: 'Apply' }];
  const changes = [
    { id: 'free', takenFrom: [] },
    { id: 'a', takenFrom },
    { id: 'b', takenFrom },
  ];
  const waiting = (...events) => undecided(after(typed('a: 5\n'), ...events), changes).map(({ id }) => id);
  expect(waiting()).toEqual(['a', 'b']);
  expect(waiting({ type: 'approved', id: 'a' })).toEqual(['b']);
  expect(waiting({ type: 'approved', id: 'a' }, { type: 'withdrawn', id: 'a' })).toEqual(['a', 'b']);
});

describe('after a write', () => {
  const written = { type: 'written', text: 'a: 5 # why\n', view: view('a: 5\n', '2') };

  test('the text is what the cluster stored, and no approval is left', () => {
    const draft = after(typed(written.text), { type: 'approved', id: 'a' }, written);
    expect(draft).toMatchObject({ text: 'a: 5\n', approved: [] });
    expect(isDirty(draft)).toBe(false);
  });

  test('what was typed meanwhile is the only change left', () => {
    const draft = after(typed(written.text), typed('a: 5 # why\nb: 1\n'), written);
    expect(editRequest(draft)).toMatchObject({ base: written.text, draft: 'a: 5 # why\nb: 1\n' });
  });

  test('the written text stands in until the object can be read', () => {
    const events = [typed(written.text), { ...written, view: undefined }];
    expect(after(...events).text).toBe(written.text);
    expect(after(...events, observed('a: 5\n', '2')).text).toBe('a: 5\n');
  });
});
