import { entriesOf, ownerId } from '#core/fields/entries.ts';
import { pathsOf } from '#core/fields/field-set.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { recordedOn } from '#core/pause/record.ts';
import { FLUX_GROUP, FLUX_MANAGER, REQUESTED_AT } from '#sandbox/gitops/names.ts';
import { getObject, objectPath } from '#server/cluster/resources/objects.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { uniqueName } from './cluster-tools.ts';
import { apply, client } from './cluster.ts';

const OPT_OUT = `${FLUX_GROUP}/reconcile`;
const BOTH = { switch: 'flux-suspend', withParent: true };

/** Values and owners, less the request to run now, which a resume leaves for good. */
function valuesAndOwners(object) {
  const { metadata, ...content } = manifestOf(object);
  const { [REQUESTED_AT]: _request, ...annotations } = metadata.annotations ?? {};
  const claims = entriesOf(object).flatMap((entry) =>
    pathsOf(entry.fields).map((path) => `${ownerId(entry)} ${path.join(' ')}`),
  );
  return {
    manifest: { ...content, metadata: { ...metadata, annotations } },
    claims: claims.filter((claim) => !claim.includes(REQUESTED_AT)).toSorted(),
  };
}

/**
 * A ConfigMap under a Kustomization under another. Git spells out the first two switches, so a resume has owners
 * to give back, and the top one would undo a pause of the middle one. They have no source, so nothing reconciles them.
 */
export async function newChain(namespace) {
  const id = uniqueName('chain');
  const metadata = (name, parent?) => ({
    namespace,
    name: `${id}-${name}`,
    labels: parent && { [`${FLUX_GROUP}/name`]: `${id}-${parent}`, [`${FLUX_GROUP}/namespace`]: namespace },
  });
  const kind = { apiVersion: `${FLUX_GROUP}/v1`, kind: 'Kustomization' };
  const spec = { interval: '1h', prune: false, sourceRef: { kind: 'GitRepository', name: 'none' } };
  const objects = await Promise.all(
    [
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { ...metadata('map', 'apps'), annotations: { [OPT_OUT]: 'enabled' } },
        data: { mode: 'git', old: 'x' },
      },
      { ...kind, metadata: metadata('apps', 'root'), spec: { ...spec, suspend: false } },
      { ...kind, metadata: metadata('root'), spec },
    ].map((object) => apply(FLUX_MANAGER, object)),
  );
  const ref = refOf(objects[0]);
  const { uid, resourceVersion, yaml: base } = await readObject(client, ref);
  const draft = base.replace('mode: git', 'mode: fix').replace(/ *old: x\n/, '');

  async function look() {
    const now = await Promise.all(objects.map((object) => getObject(client, refOf(object))));
    const [map, apps, root] = now;
    const on = [map.metadata.annotations[OPT_OUT] === 'disabled', apps.spec.suspend, root.spec.suspend];
    const names = ['map', 'apps', 'root'];
    return {
      edited: map.data.mode === 'fix',
      on: names.filter((_, index) => on[index]),
      recorded: names.filter((_, index) => recordedOn(now[index]).size > 0),
      exact: now.map(valuesAndOwners),
    };
  }
  // The GitOps stand-in looks at every Kustomization on each commit, so those left behind would slow other tests.
  async function remove() {
    for (const object of objects)
      await client.request({ method: 'DELETE', path: await objectPath(client, refOf(object)) });
  }
  return { id, ref, look, remove, edit: { uid, resourceVersion, base, draft, take: 'all' } };
}

const pausing = (request) => (chain) => pauseObject(client, chain.ref, request);

/** Each is one request to Kadastre, with the state in which its job is done. */
export const JOBS = [
  { name: 'an edit', verb: 'edit', body: ({ edit }) => edit, done: { edited: true, on: [] } },
  { name: 'a pause', verb: 'pause', body: () => ({}), done: { edited: false, on: ['map'] } },
  { name: 'a pause of two', verb: 'pause', body: () => BOTH, done: { edited: false, on: ['apps', 'root'] } },
  {
    name: 'a pause and then an edit',
    verb: 'edit',
    body: ({ edit }) => ({ ...edit, pause: {} }),
    done: { edited: true, on: ['map'] },
  },
  {
    name: 'a resume',
    verb: 'resume',
    prepare: pausing({}),
    body: () => ({}),
    done: { on: [], recorded: [] },
  },
  {
    name: 'a resume of two',
    verb: 'resume',
    prepare: pausing(BOTH),
    body: () => ({}),
    done: { on: [], recorded: [] },
  },
];
