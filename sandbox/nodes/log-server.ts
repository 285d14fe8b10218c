import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { FILES } from '../control-plane/flags.ts';
import { LOOPBACK } from '../control-plane/ports.ts';
import type { Runtime } from '../controller.ts';
import { LOG_RATE, LogScript } from './log-script.ts';

const LOGS_PATH = /^\/containerLogs\/([^/]+)\/([^/]+)\/([^/]+)$/;
const HEADERS = { 'content-type': 'text/plain', connection: 'close' };
/** A kubelet rotates a log, and serves only the newest file. */
const KEPT_LINES = 200_000;
const LINES_A_WRITE = 500;
const WRITE_MS = 50;
const LOOK_AT_POD_MS = 2000;

/**
 * A stand-in for the kubelet's log endpoint. It asks for no credential, so it says nothing but made-up lines.
 * It borrows the API server's certificate from the sandbox's folder. Gives its port.
 */
export async function serveLogs(runtime: Runtime, folder: string): Promise<number> {
  const [cert, key] = await Promise.all(
    [FILES.certificate, FILES.certificateKey].map((file) => readFile(join(folder, file))),
  );
  const server = createServer({ cert, key }, (request, response) => {
    answer(runtime, request.url ?? '', response).catch(() => response.destroy());
  });
  await once(server.listen({ host: LOOPBACK, port: 0, signal: runtime.signal }).unref(), 'listening');
  return (server.address() as AddressInfo).port;
}

/** The states of a container's latest run, and of the last that ended before its present state. */
function runsOf(pod: JsonObject | undefined, container: string): { latest?: Json; previous?: Json } {
  const status = ['initContainerStatuses', 'containerStatuses']
    .flatMap((list) => listAt(pod, 'status', list))
    .find((each) => stringAt(each, 'name') === container);
  const previous = dig(status, 'lastState', 'terminated');
  return {
    latest: dig(status, 'state', 'running') ?? dig(status, 'state', 'terminated') ?? previous,
    previous,
  };
}

async function answer({ client, signal }: Runtime, url: string, response: ServerResponse): Promise<void> {
  const refuse = (status: number, why: string): void => void response.writeHead(status, HEADERS).end(why);
  const { pathname, searchParams: query } = new URL(url, `https://${LOOPBACK}`);
  const [, namespace, name, container = ''] = LOGS_PATH.exec(pathname) ?? [];
  if (!name) return refuse(404, 'A simulated Node serves only logs.');
  const readPod = (): Promise<JsonObject | undefined> =>
    getObject(client, { apiVersion: 'v1', kind: 'Pod', namespace, name }).catch(() => undefined);
  const pod = await readPod();
  if (!pod) return refuse(404, 'No such Pod.');

  const wantsPrevious = query.get('previous') === 'true';
  const run = runsOf(pod, container)[wantsPrevious ? 'previous' : 'latest'];
  if (!run) return refuse(400, `The container has ${wantsPrevious ? 'no previous run' : 'not started'}.`);
  const scriptOf = (state: Json): LogScript =>
    new LogScript(`${name}/${container}`, state, annotationOf(pod, LOG_RATE));

  /** The same run as the Pod now reports it, or nothing if it is gone. */
  async function lookAgain(): Promise<LogScript | undefined> {
    const same = Object.values(runsOf(await readPod(), container)).find(
      (state) => stringAt(state, 'startedAt') === stringAt(run, 'startedAt'),
    );
    return same ? scriptOf(same) : undefined;
  }

  async function* write(script: LogScript | undefined, next: number): AsyncGenerator<string> {
    for (let looked = Date.now(); script && !response.destroyed;) {
      for (const { length } = script; next < length;) {
        let text = '';
        for (const end = Math.min(length, next + LINES_A_WRITE); next < end; next++)
          text += script.line(next, query.get('timestamps') === 'true');
        yield text;
      }
      if (script.ended || query.get('follow') !== 'true') return;
      await sleep(WRITE_MS, undefined, { signal });
      if (Date.now() - looked > LOOK_AT_POD_MS) [script, looked] = [await lookAgain(), Date.now()];
    }
  }

  const script = scriptOf(run);
  response.writeHead(200, HEADERS).flushHeaders();
  await pipeline(write(script, firstLine(script, query)), response, { signal });
}

function firstLine(script: LogScript, query: URLSearchParams): number {
  const tail = Math.min(KEPT_LINES, Number(query.get('tailLines') ?? Infinity));
  const since =
    Date.parse(query.get('sinceTime') ?? '') ||
    Date.now() - Number(query.get('sinceSeconds') ?? Infinity) * 1000;
  return Math.max(script.length - tail, script.countBefore(since));
}
