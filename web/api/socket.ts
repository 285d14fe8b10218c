import { useSyncExternalStore } from 'react';
import { Failure } from '#core/api/failure.ts';
import {
  FAREWELLS,
  HEARTBEAT_MS,
  SOCKET_PATH,
  SOCKET_PROTOCOL,
  TOKEN_PROTOCOL_PREFIX,
} from '#core/api/socket-terms.ts';
import type { ClientMessage, ServerMessage, Topic, TopicQuery, TopicUpdate } from '#core/api/socket.ts';
import { backOff } from '#core/list/back-off.ts';
import { apiUrl } from './base.ts';
import { token } from './token.ts';

/** While `interrupted`, Kadastre answers but cannot follow some subscription of this tab. */
export type Connection = 'live' | 'interrupted' | 'connecting' | 'offline' | 'signed-out';

export interface Subscriber<Name extends Topic = Topic> {
  topic: Name;
  /** Read again for each connection. */
  readonly query: TopicQuery<Name>;
  onUpdate(update: TopicUpdate<Name>): void;
  /** The socket has closed, so the topic will start over. */
  onClose(): void;
  /** The connection is lost. Once it is back, the topic is asked for again. */
  onInterrupt(error: Failure): void;
}

const SILENCE_MS = 2.5 * HEARTBEAT_MS;

const OUTAGES = {
  offline: new Failure('unavailable', 'The connection to Kadastre is lost. Check that it is still running.'),
  'signed-out': new Failure('unauthorized', 'Updates go on once you have signed in again.'),
};

// A tab has one socket, opened on first use and kept for good.
const subscribers = new Map<number, Subscriber>();
const interrupted = new Set<number>();
const connectionListeners = new Set<() => void>();
let socket: WebSocket | undefined;
let connection: Connection = 'connecting';
/** Why there is no socket, whenever there is none. */
let outage: keyof typeof OUTAGES = 'offline';
let lastId = 0;
let failures = 0;
/** Drops a socket that has been silent for too long or, while there is none, connects again. */
let timer: ReturnType<typeof setTimeout> | undefined;

function setTimer(action: () => void, ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}

function setConnection(next: Connection): void {
  connection = next;
  for (const listener of connectionListeners) listener();
}

function setInterrupted(id: number, isInterrupted: boolean): void {
  if (isInterrupted) interrupted.add(id);
  else interrupted.delete(id);
  if (connection === 'live' || connection === 'interrupted')
    setConnection(interrupted.size > 0 ? 'interrupted' : 'live');
}

function send(message: ClientMessage): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function sendSubscribe(id: number, { topic, query }: Subscriber): void {
  send({ type: 'subscribe', id, topic, query } as ClientMessage);
}

function tokenProtocol(): string {
  const base64 = btoa(token());
  return TOKEN_PROTOCOL_PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function connect(): void {
  if (socket) return;
  const url = apiUrl(SOCKET_PATH).href.replace(/^http/, 'ws');
  const opened = new WebSocket(url, [SOCKET_PROTOCOL, tokenProtocol()]);
  socket = opened;
  setTimer(disconnect, SILENCE_MS);
  opened.addEventListener('open', () => {
    for (const [id, subscriber] of subscribers) sendSubscribe(id, subscriber);
    setConnection('live');
  });
  opened.addEventListener('message', ({ data }: MessageEvent<string>) => {
    receive(JSON.parse(data) as ServerMessage);
  });
  opened.addEventListener('close', ({ reason }) => {
    if (socket !== opened) return;
    if (!Object.values(FAREWELLS).some((farewell) => farewell.reason === reason)) return disconnect();
    // The user hears of it only if the next socket fails.
    dropSocket();
    connect();
  });
}

function receive(message: ServerMessage): void {
  failures = 0;
  setTimer(disconnect, SILENCE_MS);
  if (message.type !== 'update') return;
  const { id, update } = message;
  subscribers.get(id)?.onUpdate(update);
  send({ type: 'ack', id });
  const code = update.status?.error?.code;
  if (update.status && subscribers.has(id))
    setInterrupted(id, code === 'unavailable' || code === 'credentials');
}

function dropSocket(): void {
  socket?.close();
  socket = undefined;
  interrupted.clear();
  for (const subscriber of subscribers.values()) subscriber.onClose();
}

function disconnect(): void {
  dropSocket();
  setTimer(connect, backOff(failures++));
  announceOutage();
}

function announceOutage(): void {
  setConnection(outage);
  for (const subscriber of subscribers.values()) subscriber.onInterrupt(OUTAGES[outage]);
}

export const isDown = (state: Connection): boolean => state in OUTAGES;

/** A browser is not told why its socket was refused, so whoever learns that it is the token says so here. */
export function setSignedOut(isSignedOut: boolean): void {
  outage = isSignedOut ? 'signed-out' : 'offline';
  if (isDown(connection) && connection !== outage) announceOutage();
}

/** Opens the socket afresh, with the token as it is now. */
export function reconnect(): void {
  disconnect();
  connect();
}

function start(): void {
  if (timer !== undefined) return;
  addEventListener('online', connect);
  addEventListener('focus', connect);
  connect();
}

/** Follows a topic, across reconnections, until the returned function is called. */
export function subscribe<Name extends Topic>(subscriber: Subscriber<Name>): () => void {
  const id = ++lastId;
  subscribers.set(id, subscriber);
  start();
  sendSubscribe(id, subscriber);
  if (isDown(connection)) subscriber.onInterrupt(OUTAGES[outage]);
  return () => {
    subscribers.delete(id);
    setInterrupted(id, false);
    send({ type: 'unsubscribe', id });
  };
}

function onConnectionChange(listener: () => void): () => void {
  connectionListeners.add(listener);
  start();
  return () => connectionListeners.delete(listener);
}

export function useConnection(): Connection {
  return useSyncExternalStore(onConnectionChange, () => connection);
}
