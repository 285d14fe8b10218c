import { useSyncExternalStore } from 'react';
import { HEARTBEAT_MS, SOCKET_PATH, SOCKET_PROTOCOL, TOKEN_PROTOCOL_PREFIX } from '#core/api/socket-terms.ts';
import type { ClientMessage, ListQuery, ListUpdate, ServerMessage } from '#core/api/socket.ts';
import { backOff } from '#core/list/back-off.ts';
import { apiUrl } from './base.ts';
import { token } from './token.ts';

/** While `interrupted`, Kadastre answers but cannot follow some list of this tab. */
export type Connection = 'live' | 'interrupted' | 'connecting' | 'offline';

export interface Subscriber {
  query: ListQuery;
  onUpdate(update: ListUpdate): void;
  /** The connection is lost. Once it is back, the list is sent again from its start. */
  onInterrupt(): void;
}

const SILENCE_MS = 2.5 * HEARTBEAT_MS;

// A tab has one socket, opened on first use and kept for good.
const subscribers = new Map<number, Subscriber>();
const interrupted = new Set<number>();
const connectionListeners = new Set<() => void>();
let socket: WebSocket | undefined;
let connection: Connection = 'connecting';
let lastId = 0;
let failures = 0;
/** While there is a socket, the limit on its silence. Otherwise the next attempt. */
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
    for (const [id, { query }] of subscribers) send({ type: 'subscribe', id, query });
    setConnection('live');
  });
  opened.addEventListener('message', ({ data }: MessageEvent<string>) => {
    receive(JSON.parse(data) as ServerMessage);
  });
  opened.addEventListener('close', () => {
    if (socket === opened) disconnect();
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

function disconnect(): void {
  socket?.close();
  socket = undefined;
  setTimer(connect, backOff(failures++));
  interrupted.clear();
  setConnection('offline');
  for (const subscriber of subscribers.values()) subscriber.onInterrupt();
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

/** Follows a list, across reconnections, until the returned function is called. */
export function subscribe(subscriber: Subscriber): () => void {
  const id = ++lastId;
  subscribers.set(id, subscriber);
  start();
  send({ type: 'subscribe', id, query: subscriber.query });
  if (connection === 'offline') subscriber.onInterrupt();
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
