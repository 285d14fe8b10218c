import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

export interface Ports {
  etcd: number;
  etcdPeer: number;
  apiServer: number;
}

export async function freePorts(): Promise<Ports> {
  // All are held at once, or the system could give out the same one twice.
  const servers = Array.from({ length: 3 }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [etcd = 0, etcdPeer = 0, apiServer = 0] = servers.map(
    (server) => (server.address() as AddressInfo).port,
  );
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return { etcd, etcdPeer, apiServer };
}
