import assert from 'node:assert';
import { until } from '#sandbox/until.ts';
import { appliedBy, FLUX_MANAGER, kustomization } from './cluster.ts';
import type { Run } from './commands.ts';
import { addNamespace, applyAs, configMap, type Kubectl } from './objects.ts';

/** Each field with its type, such as ".switches[].id: string". */
function fieldsOf(value, place = ''): string[] {
  if (Array.isArray(value))
    return [`${place}: list`, ...value.flatMap((item) => fieldsOf(item, `${place}[]`))];
  if (value === null || typeof value !== 'object')
    return [`${place}: ${value === null ? 'null' : typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${place}.${key}`));
}

/** Takes each command with `-o json` through a small incident, and gives its exit status and the fields it printed. */
export async function outputsOf(run: Run, kubectl: Kubectl) {
  const namespace = 'outputs';
  const outputs = {};
  async function note(line: string, manifest?: object) {
    const args = ['-n', namespace, ...line.split(' '), '-o', 'json'];
    const { status, stdout, stderr } = await run(args, { stdin: JSON.stringify(manifest) });
    assert(stdout, `kadastre ${line} printed nothing: ${stderr}`);
    const printed = JSON.parse(stdout);
    outputs[line] = { status, fields: [...new Set(fieldsOf(printed))].toSorted() };
    return printed;
  }

  const labels = appliedBy(namespace, 'apps');
  await addNamespace(kubectl, namespace);
  await applyAs(kubectl, FLUX_MANAGER, [
    kustomization(namespace, 'apps'),
    configMap(namespace, 'settings', { mode: 'git', size: 'small' }, { labels }),
  ]);
  await applyAs(kubectl, 'kubectl', [configMap(namespace, 'settings', { mode: 'fix' })]);

  await note('blame configmap/settings');
  await note('pause configmap/settings --for 2h --reason hotfix');
  await note('survey');
  await note('resume configmap settings');
  await note('pause kustomization/apps --for 1s');
  await until('the end of the pause', async () =>
    assert((await note('resume --expired')).resumed.length > 0),
  );
  await note('apply -f -', configMap(namespace, 'new', { size: 'small' }));
  await note('apply -f - --dry-run', configMap(namespace, 'settings', { size: 'large' }));
  await note('check bootstrap machine/edge-worker-3 -n fleet');
  await note('check bootstrap cluster/edge -n fleet');
  return outputs;
}
