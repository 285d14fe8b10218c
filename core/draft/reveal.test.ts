import { expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { readYaml } from '#core/yaml/read.ts';
import { isDirty, openDraft, reduceDraft } from './draft.ts';
import { textOnLive, textWithout, toggleValue } from './rewrite-draft.ts';

const yaml = 'apiVersion: v1\nkind: Secret\ndata:\n  key: <hidden>\ntype: Opaque\n';
const view = { uid: 'u', resourceVersion: '1', yaml, fields: [], shape: {} };
const toggled = (draft, value) =>
  reduceDraft(draft, toggleValue(draft, 'key', value && { encoding: 'text', value }));
const typed = (draft, from, to) => reduceDraft(draft, { type: 'typed', text: draft.text.replace(from, to) });
const moved = (draft) => reduceDraft(draft, { type: 'observed', view: { ...view, resourceVersion: '2' } });

test.each(['plain', 'true', 'a\r\nb\0', ' two\nlines\n\n'])(
  'revealing %j is exact, and no change',
  (value) => {
    const draft = toggled(openDraft(view), value);
    expect(readYaml(draft.text).stringData).toEqual({ key: value });
    expect(isDirty(draft)).toBe(false);
    expect(toggled(draft).text).toBe(yaml);
  },
);

test('a value does not outlast the version that it was read from', () => {
  expect(moved(toggled(openDraft(view), 'old')).text).toBe(yaml);
  const late = toggleValue(openDraft(view), 'key', { encoding: 'text', value: 'old' });
  expect(reduceDraft(moved(openDraft(view)), late).text).toBe(yaml);
});

test('keeping or choosing their value takes the plain text out', () => {
  const draft = typed(toggled(openDraft(view), 'old'), 'old', 'new');
  const path = fieldsPath('data', 'key');
  expect(readYaml(textWithout(draft, { op: 'replace', path }))).toEqual(readYaml(yaml));
  expect(readYaml(textOnLive(draft, [{ path, side: 'theirs' }]))).toEqual(readYaml(yaml));
});

test('a value that was only looked at is not carried onto a replacement', () => {
  const draft = typed(toggled(openDraft(view), 'old'), 'Opaque', 'other');
  expect(readYaml(textOnLive(draft, []))).toEqual({ ...readYaml(yaml), type: 'other' });
});

test('"Use mine" does not bring back a value that was only looked at', () => {
  const draft = typed(toggled(openDraft(view), 'old'), 'Opaque', 'other');
  const text = textOnLive(draft, [{ path: fieldsPath('data', 'key'), side: 'mine' }]);
  expect(readYaml(text)).toEqual({ ...readYaml(yaml), type: 'other' });
});
