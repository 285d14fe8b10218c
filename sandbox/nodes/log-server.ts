import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { dig, listAt, stringAt } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { FILES } from '../control-plane/flags.ts';
import { LOOPBACK } from '../control-plane/ports.ts';
import type { Runtime } from '../controller.ts';

const LOGS_PATH = /^\/containerLogs\/([^/]+)\/([^/]+)\/([^/]+)$/;
const STARTED = ['[simulated] No container runs in the sandbox, so this log is made up.', 'Starting'];
const CRASHED = [...STARTED, 'fatal: this image is made to crash'];

type Answer = [status: number, lines: string[]];

/**
 * A stand-in for the kubelet's log endpoint. It asks for no credential, so it says nothing but fixed lines.
 * It borrows the API server's certificate from the sandbox's folder. Gives its port.
 */
export async function serveLogs({ client, signal }: Runtime, folder: string): Promise<number> {
  const [cert, key] = await Promise.all(
    [FILES.certificate, FILES.certificateKey].map((file) => readFile(join(folder, file))),
  );
  const server = createServer({ cert, key }, (request, response) => {
    void answer(client, request.url ?? '')
      .catch((): Answer => [404, ['No such Pod.']])
      .then(([status, lines]) =>
        response
          .writeHead(status, { 'content-type': 'text/plain', connection: 'close' })
          .end(lines.map((line) => `${line}\n`).join('')),
      );
  });
  await once(server.listen({ host: LOOPBACK, port: 0, signal }).unref(), 'listening');
  return (server.address() as AddressInfo).port;
}

async function answer(client: ClusterClient, url: string): Promise<Answer> {
  const { pathname, searchParams } = new URL(url, `https://${LOOPBACK}`);
  const [, namespace, name, container] = LOGS_PATH.exec(pathname) ?? [];
  if (!name) return [404, ['A simulated Node serves only logs.']];
  const pod = await getObject(client, { apiVersion: 'v1', kind: 'Pod', namespace, name });
  const status = ['initContainerStatuses', 'containerStatuses']
    .flatMap((list) => listAt(pod, 'status', list))
    .find((each) => stringAt(each, 'name') === container);

  const crashed = dig(status, 'lastState', 'terminated') !== undefined;
  if (!crashed && searchParams.get('previous') === 'true')
    return [400, ['The container has no previous run.']];
  if (!crashed && (!status || dig(status, 'state', 'waiting')))
    return [400, ['The container has not started.']];
  const lines = crashed ? CRASHED : STARTED;
  return [200, lines.slice(Math.max(0, lines.length - Number(searchParams.get('tailLines') ?? Infinity)))];
}
