import assert from 'node:assert';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { FILES } from '#sandbox/control-plane/flags.ts';
import { until } from '#sandbox/until.ts';
import { clusterTools, uniqueName } from './cluster-tools.ts';

const GROUP = 'admissionregistration.k8s.io';

interface Verdict {
  /** A JSON Patch. Only a mutating webhook may give one. */
  patch?: object[];
  warnings?: string[];
  deny?: { message: string; code?: number; reason?: string; details?: object };
}

interface Admission {
  namespace: string;
  /** Plural names, of any group. */
  resources: string[];
  operations?: string[];
  /** Lets dry runs pass unseen, as webhooks with side effects do. */
  skipDryRuns?: boolean;
}

/** Gets the `request` of an AdmissionReview: `object`, `oldObject`, `dryRun`, `options` and so on. */
type Handler = (request) => Verdict | undefined | Promise<Verdict | undefined>;

/** Real webhooks for the sandbox with this kubeconfig. `atEnd` is the runner's way to clean up after a test. */
export function webhookTools(kubeconfig: string, atEnd: (cleanUp: () => Promise<void>) => void) {
  const { client, apply } = clusterTools(kubeconfig);

  /** Borrows the sandbox's serving certificate, which is valid for loopback. */
  async function serve(respond) {
    const [cert, key] = await Promise.all(
      [FILES.certificate, FILES.certificateKey].map((file) => readFile(join(dirname(kubeconfig), file))),
    );
    const server = createServer({ cert, key }, async (incoming, outgoing) => {
      try {
        const { apiVersion, kind, request } = await json(incoming);
        const response = { uid: request.uid, ...(await respond(request)) };
        outgoing.setHeader('content-type', 'application/json');
        outgoing.end(JSON.stringify({ apiVersion, kind, response }));
      } catch (error) {
        outgoing.writeHead(500).end(String(error));
      }
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return {
      clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: cert.toString('base64') },
      close: () => server.close().closeAllConnections(),
    };
  }

  async function admit(type: 'Mutating' | 'Validating', options: Admission, handler: Handler) {
    const { namespace, resources, operations = ['CREATE', 'UPDATE'], skipDryRuns } = options;
    const id = uniqueName('webhook');
    const name = `${id}.kadastre.test`;
    const requests = [];
    const { clientConfig, close } = await serve(async (request) => {
      if (request.name === id) return responseOf({ warnings: [id] });
      if (skipDryRuns && request.dryRun) return responseOf();
      requests.push(request);
      return responseOf(await handler(request));
    });
    const rule = { apiGroups: ['*'], apiVersions: ['*'], scope: 'Namespaced' };
    const rules = [{ ...rule, resources, operations }];
    const common = {
      clientConfig,
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
      admissionReviewVersions: ['v1'],
      sideEffects: 'NoneOnDryRun',
    };
    // The API server loads a configuration whole, so a second webhook in it tells when the first is in force.
    const marker = {
      ...common,
      name: `marker.${name}`,
      rules: [{ ...rule, resources: ['podtemplates'], operations: ['CREATE'] }],
      objectSelector: { matchLabels: { marker: id } },
    };
    const inForce = async () => {
      const { warnings } = await client.request({
        method: 'POST',
        path: ['api', 'v1', 'namespaces', namespace, 'podtemplates'],
        query: { dryRun: 'All' },
        body: {
          metadata: { name: id, labels: { marker: id } },
          template: { spec: { containers: [{ name: 'marker', image: 'marker' }] } },
        },
      });
      return warnings.includes(id);
    };

    const kind = `${type}WebhookConfiguration`;
    const webhooks = [{ ...common, name, rules }, marker];
    await apply('test', { apiVersion: `${GROUP}/v1`, kind, metadata: { name: id }, webhooks });
    let removal;
    const remove = () =>
      (removal ??= (async () => {
        await client.request({ method: 'DELETE', path: ['apis', GROUP, 'v1', `${kind.toLowerCase()}s`, id] });
        await until(`the end of ${name}`, async () => assert(!(await inForce())));
      })().finally(close));
    atEnd(remove);
    await until(name, async () => assert(await inForce()));
    return { name, requests, remove };
  }

  return {
    mutating: (options: Admission, handler: Handler) => admit('Mutating', options, handler),
    validating: (options: Admission, handler: Handler) => admit('Validating', options, handler),
    /** Gives the `spec.conversion` of a CRD. Delete the CRD before the test ends: it is unreadable afterwards. */
    async conversion(convert: (object, apiVersion: string) => object) {
      const { clientConfig, close } = await serve(({ objects, desiredAPIVersion: apiVersion }) => ({
        result: { status: 'Success' },
        convertedObjects: objects.map((object) => ({ ...convert(object, apiVersion), apiVersion })),
      }));
      atEnd(async () => close());
      return { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } };
    },
  };
}

function responseOf({ patch, warnings, deny }: Verdict = {}) {
  return {
    allowed: !deny,
    status: deny,
    warnings,
    ...(patch?.length && {
      patchType: 'JSONPatch',
      patch: Buffer.from(JSON.stringify(patch)).toString('base64'),
    }),
  };
}
