import { describe, expect, test } from 'vitest';
import { renderSource } from '#core/source/trace.ts';
import { hasHelm } from '#test/binaries.ts';
import { fixOf, openSource } from '#test/placing.ts';
import { filesFrom, lookupAmong, programs } from '#test/source.ts';
import { applicationRecipe } from './recipe.ts';

const KEYS = ['own', 'near', 'lent', 'inline', 'set', 'flag'];
const chart = (name, rest = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${rest}`;
const configMap = (name, keys) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n` +
  keys.map((key) => `  ${key}: "{{ .Values.${key} }}"\n`).join('');
const dependsOn = (repository) =>
  `dependencies: [{name: cache, version: 1.0.0, repository: "${repository}"}]`;

const CHARTS = {
  'shop/Chart.yaml': chart('shop', dependsOn('file://../cache')),
  'shop/values.yaml': KEYS.map((key) => `${key}: same\n`).join(''),
  'shop/prod.yaml': 'near: same\nlent: same\nflag: no\n',
  'shop/templates/all.yaml': configMap('"{{ .Release.Name }}"', KEYS),
  'cache/Chart.yaml': chart('cache'),
  'cache/values.yaml': 'size: small\n',
  'cache/templates/all.yaml': configMap('cache', ['size']),
};
const VALUES = { 'prod/values.yaml': '# Production\nlent: same\ninline: same\n' };

async function render(helm, edits = {}) {
  const sources = [
    { repoURL: 'https://git.test/charts', path: 'shop', helm },
    { repoURL: 'https://git.test/values', ref: 'values' },
  ];
  const reconciler = { metadata: { name: 'app' }, spec: { sources, destination: { namespace: 'prod' } } };
  const filesOf = ({ url }) => filesFrom(url.endsWith('charts') ? { ...CHARTS, ...edits } : VALUES);
  return renderSource(await applicationRecipe(reconciler, lookupAmong([])), {
    reconciler,
    filesOf,
    programs,
  });
}
const positionOf = ({ objects }, name) => objects.findIndex(({ metadata }) => metadata.name === name);

describe.skipIf(!hasHelm)('a chart in an Application', { timeout: 60_000 }, () => {
  test('takes each value from the last place that has it, and names that place', async () => {
    const rendered = await render({
      valueFiles: ['prod.yaml', '$values/prod/values.yaml'],
      values: 'inline: same\nset: same\n',
      parameters: [{ name: 'set', value: 'a,b' }],
    });
    const [own, cache] = ['app', 'cache'].map((name) => positionOf(rendered, name));
    expect(rendered.objects[own]).toMatchObject({
      metadata: { namespace: 'prod' },
      data: { own: 'same', set: 'a,b', flag: 'false' },
    });
    const origins = await rendered.origins();
    expect(Object.fromEntries(origins[own])).toMatchObject({
      '/data/own': { file: 'shop/values.yaml', line: 1, valuesKey: 'own' },
      '/data/near': { file: 'shop/prod.yaml', line: 1, valuesKey: 'near' },
      '/data/lent': { repository: { url: 'https://git.test/values' }, file: 'prod/values.yaml', line: 2 },
      '/data/inline': { reconciler: '/spec/sources/0/helm/values', innerLine: 1, valuesKey: 'inline' },
      '/data/set': { reconciler: '/spec/sources/0/helm/parameters/0/value', valuesKey: 'set' },
      '/data/flag': { file: 'shop/prod.yaml', line: 3 },
    });
    expect(origins[cache].get('/data/size')).toMatchObject({ file: 'cache/values.yaml', line: 1 });
  });

  test("a fix never edits a published chart's files", async () => {
    const files = filesFrom({
      'shop/Chart.yaml': chart('shop'),
      'shop/values.yaml': 'size: small\n',
      'shop/templates/valued.yaml': configMap('valued', ['size']),
      'shop/templates/plain.yaml': `${configMap('plain', [])}  size: fixed\n`,
    });
    const source = { repoURL: 'https://charts.test', chart: 'shop', targetRevision: '1.0.0' };
    const { objects, place } = await openSource(files, {
      kind: 'Application',
      metadata: { name: 'app' },
      spec: { source },
    });
    const fixes = objects.map((object) => fixOf(object, ({ data }) => (data.size = 'large')));
    const placed = await place(fixes, { reconcilerObstacle: 'It is not in Git.' });
    expect(placed).toMatchObject({ proof: 'none', files: [] });
    expect(placed.unplaced.map(({ reason }) => reason).join()).toContain(
      'plain.yaml is part of a published chart',
    );
  });

  test('prefers valuesObject to values, and may go without a file', async () => {
    const rendered = await render(
      {
        releaseName: 'other',
        valueFiles: ['absent.yaml'],
        ignoreMissingValueFiles: true,
        values: 'own: text',
        valuesObject: { inline: 'object' },
        parameters: [{ name: 'near', value: '$ARGOCD_APP_NAMESPACE' }],
        fileParameters: [{ name: 'set', path: '/note' }],
      },
      { note: '{a,b}' },
    );
    const { data } = rendered.objects[positionOf(rendered, 'other')];
    expect(data).toMatchObject({ own: 'same', near: 'prod', inline: 'object', set: '{a,b}' });
  });

  test.each(['*hunter2', '{{hunter2}}'])(
    "a failure does not quote the Secret's value %s",
    async (password) => {
      const secret =
        'apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\nstringData:\n  a: {{ .Values.password }}';
      const failure = await render(
        { valuesObject: { password } },
        { 'shop/templates/all.yaml': secret },
      ).catch((error) => error);
      expect(failure.message).toMatch(/does not render.*templates\/all\.yaml/s);
      expect(failure.message).not.toContain('hunter2');
    },
  );

  test.each([
    [{ valueFiles: ['absent.yaml'] }, {}, /absent\.yaml, which is not in Git/],
    [{ valueFiles: ['../../outside.yaml'] }, {}, /leads outside the repository/],
    [{ valueFiles: ['https://git.test/values.yaml'] }, {}, /reads only files in Git/],
    [{ releaseName: '--help' }, {}, /does not render.*release name/s],
    [{}, { 'shop/Chart.yaml': chart('shop', dependsOn('file://../../outside')) }, /leads outside/],
    [
      {},
      { 'shop/Chart.yaml': chart('shop', dependsOn('https://git.test')) },
      /depends on cache.*downloads no/,
    ],
    [{}, { 'cache/Chart.yaml': chart('cache', dependsOn('file://../shop')) }, /8 levels of dependencies/],
    [{}, { 'shop/templates/all.yaml': '{{ fail "no size" }}' }, /chart in shop does not render.*no size/s],
  ])('says why it cannot be rendered (%#)', (helm, edits, why) =>
    expect(render(helm, edits)).rejects.toThrow(why),
  );
});
