import { createServer, type Server } from 'node:http';
import express from 'express';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { RunningServer } from '../http/server.ts';
import type { Members } from './members.ts';

const BUCKETS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30];

/** Has a port of its own, which no Ingress leads to. No label holds anything that a user chose or is called. */
export function metricsServer(server: RunningServer, members: Members): Server {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  const requests = new Histogram({
    name: 'kadastre_request_duration_seconds',
    help: 'API requests, by route and status.',
    labelNames: ['route', 'status'],
    buckets: BUCKETS,
    registers: [registry],
  });
  server.traffic.on('answered', ({ route, status, ms }) => requests.observe({ route, status }, ms / 1000));

  function gauge(name: string, help: string, read: () => number): void {
    const metric: Gauge = new Gauge({ name, help, registers: [registry], collect: () => metric.set(read()) });
  }
  gauge('kadastre_sockets', 'Open sockets: one for each tab.', () => server.countSockets());
  gauge('kadastre_sessions', 'Tokens that have a client and caches here.', members.count);

  return createServer(
    express().get('/metrics', async (_request, response) => {
      response.type(registry.contentType).end(await registry.metrics());
    }),
  );
}
