import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Agent, request as forwardRequest } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { type Access, writeKubeconfig } from '#sandbox/control-plane/kubeconfig.ts';
import { openContexts } from '#server/cluster/contexts.ts';

type Asked = Pick<IncomingMessage, 'method' | 'url'>;

/** `path` is tested against the path and its query. */
export interface Match {
  method?: string;
  path?: RegExp;
  /** Asked last, and so only about requests that match otherwise. */
  when?: (request: Asked) => boolean;
}

/** A request that may change an object. */
export const WRITE = { method: 'PATCH', path: /^(?!.*dryRun)/ };

export type Fault =
  /** Closes the connection before the API server sees the request. */
  | 'cut'
  /** Never answers. */
  | 'hang'
  /** Lets the API server act, then closes the connection instead of replying. */
  | 'drop-reply'
  /** Lets the API server act, and never replies. */
  | 'hold-reply'
  /** Answers in the API server's place, by default with a Status. */
  | { status: number; headers?: Record<string, string>; body?: object };

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  mute?: () => void;
  held?: true;
}

function matches({ method, path, when }: Match, request: Asked) {
  return (
    (!method || method === request.method) && (!path || path.test(request.url)) && (!when || when(request))
  );
}

/**
 * Stands between a client and a real API server, and passes on whatever it is not told to spoil.
 * A client sends no credential over plain HTTP, so the proxy adds `access.token`, under a path that only its
 * own kubeconfig knows.
 */
export async function startFaultProxy(access: Access) {
  const prefix = `/${randomUUID()}`;
  const agent = new Agent({ ca: access.certificateAuthority, keepAlive: true });
  const rules = new Set<{ match: Match; fault: Fault; times: number }>();
  const open = new Set<Exchange>();
  const seen: Asked[] = [];
  const openTo = (match: Match) => [...open].filter(({ request }) => matches(match, request));

  function takeFault(request: IncomingMessage) {
    const rule = [...rules].find(({ match }) => matches(match, request));
    if (rule && --rule.times === 0) rules.delete(rule);
    return rule?.fault;
  }

  function forward(exchange: Exchange, fault?: 'drop-reply' | 'hold-reply') {
    const { request, response } = exchange;
    const headers = {
      ...request.headers,
      host: new URL(access.server).host,
      authorization: `Bearer ${access.token}`,
    };
    const upstream = forwardRequest(access.server, {
      path: request.url,
      method: request.method,
      headers,
      agent,
    });
    let muted = false;
    upstream.on('error', () => response.destroy());
    upstream.on('response', (reply) => {
      if (fault === 'drop-reply') return void reply.resume().on('end', () => response.destroy());
      if (fault === 'hold-reply') return void reply.resume().on('end', () => (exchange.held = true));
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => muted || response.destroy()).pipe(response);
      exchange.mute = () => {
        muted = true;
        reply.unpipe(response);
      };
    });
    response.on('close', () => upstream.destroy());
    pipeline(request, upstream, () => {});
  }

  const server = createServer((request, response) => {
    if (!request.url.startsWith(prefix)) return void response.writeHead(404).end();
    request.url = request.url.slice(prefix.length);
    const exchange = { request, response };
    seen.push({ method: request.method, url: request.url });
    open.add(exchange);
    response.on('close', () => open.delete(exchange));
    const fault = takeFault(request);
    if (fault === undefined || fault === 'drop-reply' || fault === 'hold-reply') forward(exchange, fault);
    else if (fault === 'cut') response.destroy();
    else if (fault !== 'hang') {
      const body = fault.body ?? statusOf(fault.status);
      response.writeHead(fault.status, { 'content-type': 'application/json', ...fault.headers });
      response.end(JSON.stringify(body));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const folder = await mkdtemp(join(tmpdir(), 'kadastre-proxy-'));
  const kubeconfig = join(folder, 'kubeconfig');
  await writeKubeconfig(kubeconfig, {
    ...access,
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
  });

  return {
    /** Both lead through the proxy. */
    kubeconfig,
    client: openContexts({ kubeconfig }).client(),

    /** Spoils the next `times` matching requests, or all until the returned function is called. */
    inject(match: Match, fault: Fault, times = Infinity) {
      const rule = { match, fault, times };
      rules.add(rule);
      return () => void rules.delete(rule);
    },
    /** The URLs of the matching requests so far. */
    seen: (match: Match = {}) => seen.filter((request) => matches(match, request)).map(({ url }) => url),
    countOpen: (match: Match = {}) => openTo(match).length,
    countHeld: () => [...open].filter(({ held }) => held).length,
    countConnections: promisify(server.getConnections.bind(server)),
    cutOpen(match: Match = {}) {
      for (const { response } of openTo(match)) response.destroy();
    },
    /** Replies under way stay open, but nothing more of them comes. */
    silenceOpen(match: Match = {}) {
      for (const exchange of openTo(match)) exchange.mute?.();
    },
    /** Adds an event of the caller's own making to the matching watches. */
    tellOpenWatches(path: RegExp, event: object) {
      for (const { request, response } of openTo({ path })) {
        if (request.url.includes('watch=true') && response.headersSent)
          response.write(`${JSON.stringify(event)}\n`);
      }
    },
    /** Ends watches as the API server does when it fails after its 200. */
    failOpenWatches(code: number) {
      for (const { response, mute } of openTo({ path: /watch=true/ })) {
        mute?.();
        response.end(`${JSON.stringify({ type: 'ERROR', object: statusOf(code) })}\n`);
      }
    },
    async close() {
      server.close().closeAllConnections();
      agent.destroy();
      await rm(folder, { recursive: true });
    },
  };
}

function statusOf(code: number) {
  return { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message: `Injected status ${code}` };
}
