import { editorOn } from './editor-page.ts';
import { test as base } from './fixtures.ts';

export const EDIT_ROUTE = '**/object/edit?*';

export const test = base.extend({
  editor: ({ page }, provide) => provide(editorOn(page)),

  /** Applies and reads objects named "subject" in the test's namespace. */
  subject: ({ kubectl, namespace }, provide) =>
    provide({
      async apply(manager, { apiVersion = 'v1', kind = 'ConfigMap', ...content }) {
        const object = { apiVersion, kind, metadata: { namespace, name: 'subject' }, ...content };
        const flags = ['--server-side', '--force-conflicts', `--field-manager=${manager}`];
        await kubectl(['apply', ...flags, '-f', '-'], JSON.stringify(object));
        return { apiVersion, kind, ...object.metadata };
      },
      run: (...args) => kubectl(['-n', namespace, ...args]),
      data: async (kind = 'configmap') =>
        JSON.parse(await kubectl(['-n', namespace, 'get', kind, 'subject', '-o', 'json'])).data,
    }),
});

export const SETTINGS = { data: { colour: 'red', size: 'small' } };
