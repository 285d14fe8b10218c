import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { Failure } from '#core/api/failure.ts';
import { runExecPlugin } from './exec-plugin.ts';
import type { Cluster, User } from './kubeconfig.ts';

/** How long a token or certificate in a file is used before the file is read again. */
const REREAD_MS = 60_000;

export interface Credential {
  authorization?: string;
  cert?: Buffer | string;
  key?: Buffer | string;
  expires: number;
}

export interface Credentials {
  /** Parallel requests share one run of a plugin, and its result is kept until it expires. */
  get(): Promise<Credential>;
  /** Drops a credential that the cluster refused. */
  reject(credential: Credential): void;
}

export function createCredentials(user: User, cluster: Cluster): Credentials {
  let kept: Credential | undefined;
  let loading: Promise<Credential> | undefined;

  return {
    async get() {
      if (kept && kept.expires > Date.now()) return kept;
      loading ??= obtain(user, cluster).finally(() => (loading = undefined));
      kept = await loading;
      return kept;
    },
    reject(credential) {
      if (kept === credential) kept = undefined;
    },
  };
}

export function certificateAuthority(cluster: Cluster): Buffer | undefined {
  return dataOrFile(cluster['certificate-authority-data'], cluster['certificate-authority']);
}

export function impersonationHeaders(user: User): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers: [string, string[]][] = [
    ['impersonate-user', user.as ? [user.as] : []],
    ['impersonate-uid', user['as-uid'] ? [user['as-uid']] : []],
    ['impersonate-group', user['as-groups'] ?? []],
    ...extras.map(([key, values]): [string, string[]] => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      values,
    ]),
  ];
  return Object.fromEntries(headers.filter(([, values]) => values.length > 0));
}

async function obtain(user: User, cluster: Cluster): Promise<Credential> {
  const written: Credential = {
    authorization: writtenAuthorization(user),
    cert: dataOrFile(user['client-certificate-data'], user['client-certificate']),
    key: dataOrFile(user['client-key-data'], user['client-key']),
    expires: Date.now() + REREAD_MS,
  };
  if (written.authorization) return written;
  if (user['auth-provider']) return { ...written, authorization: await oidcAuthorization(user), expires: 0 };
  if (!user.exec || written.cert) return written;

  const issued = await runExecPlugin(user.exec, cluster, certificateAuthority(cluster));
  return {
    authorization: issued.token && `Bearer ${issued.token}`,
    cert: issued.clientCertificateData,
    key: issued.clientKeyData,
    expires: issued.expirationTimestamp ? Date.parse(issued.expirationTimestamp) : Infinity,
  };
}

function writtenAuthorization({ token, tokenFile, username, password }: User): string | undefined {
  if (tokenFile) return `Bearer ${readNamedFile(tokenFile).toString().trim()}`;
  if (token) return `Bearer ${token.trim()}`;
  return username ? `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}` : undefined;
}

/** `oidc` is the one auth provider that kubectl still has. A renewed token is kept in memory only. */
async function oidcAuthorization({ 'auth-provider': authProvider }: User): Promise<string> {
  if (authProvider?.name !== 'oidc') {
    const message = `The auth provider "${authProvider?.name}" was removed from Kubernetes. Use its exec plugin.`;
    throw new Failure('credentials', message);
  }
  const { OpenIDConnectAuth } = await import('@kubernetes/client-node/dist/oidc_auth.js');
  const headers: { Authorization?: string } = {};
  const expired = new Failure('credentials', 'The OIDC token could not be renewed. Sign in again.');
  await new OpenIDConnectAuth().applyAuthentication({ name: '', authProvider }, { headers }).catch(() => {
    throw expired;
  });
  if (!headers.Authorization) throw expired;
  return headers.Authorization;
}

function dataOrFile(base64?: string | null, file?: string | null): Buffer | undefined {
  if (base64) return Buffer.from(base64, 'base64');
  return file ? readNamedFile(file) : undefined;
}

function readNamedFile(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Failure(
      'credentials',
      `Cannot read a file that the kubeconfig names: ${(error as Error).message}`,
    );
  }
}
