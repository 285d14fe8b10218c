import { existsSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { Failure } from '#core/api/failure.ts';
import { type Issued, runExecPlugin } from './exec-plugin.ts';
import type { Cluster, ExecPlugin, User } from '#server/cluster/kubeconfig/kubeconfig.ts';
import { dataOrFile, readNamedFile } from '#server/cluster/kubeconfig/named-files.ts';
import { oidcToken } from './oidc.ts';

/** How long a token or certificate in a file is used before the file is read again. */
const REREAD_MS = 60_000;

/** How long a plugin's failure answers for it. Each run may open a browser or count as a failed sign-in. */
const PLUGIN_REST_MS = 10_000;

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
  let failed: { error: unknown; until: number } | undefined;

  async function runPlugin(plugin: ExecPlugin): Promise<Issued> {
    if (failed && failed.until > Date.now()) throw failed.error;
    return runExecPlugin(plugin, cluster).catch((error: unknown) => {
      failed = { error, until: Date.now() + PLUGIN_REST_MS };
      throw error;
    });
  }

  return {
    async get() {
      if (kept && kept.expires > Date.now()) return kept;
      loading ??= obtain(user, runPlugin).finally(() => (loading = undefined));
      kept = await loading;
      return kept;
    },
    reject(credential) {
      if (kept === credential) kept = undefined;
    },
  };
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
  const given = headers.filter(([, values]) => values.length > 0);
  return Object.fromEntries(given.map(([name, values]) => [name, values.map(asUtf8)]));
}

/** Node writes headers as Latin-1, and Kubernetes reads them as UTF-8. */
function asUtf8(value: string): string {
  return Buffer.from(value).toString('latin1');
}

async function obtain(user: User, runPlugin: (plugin: ExecPlugin) => Promise<Issued>): Promise<Credential> {
  const written: Credential = {
    authorization: writtenAuthorization(user),
    cert: dataOrFile(user['client-certificate-data'], user['client-certificate']),
    key: dataOrFile(user['client-key-data'], user['client-key']),
    expires: Date.now() + REREAD_MS,
  };
  if (written.authorization) return written;
  if (user['auth-provider']) return { ...written, ...(await fromAuthProvider(user)) };
  if (!user.exec || written.cert) return written;

  const issued = await runPlugin(user.exec);
  return {
    authorization: issued.token && `Bearer ${issued.token}`,
    cert: issued.clientCertificateData,
    key: issued.clientKeyData,
    expires: issued.expirationTimestamp ? Date.parse(issued.expirationTimestamp) : Infinity,
  };
}

function writtenAuthorization({ token, tokenFile, username, password }: User): string | undefined {
  // The file is the fresher of the two.
  if (tokenFile && (!token || existsSync(tokenFile)))
    return `Bearer ${readNamedFile(tokenFile).toString().trim()}`;
  if (token) return `Bearer ${token.trim()}`;
  return username ? `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}` : undefined;
}

/** `oidc` is the one auth provider that kubectl still has. */
async function fromAuthProvider(user: User): Promise<Credential> {
  const name = user['auth-provider']?.name;
  if (name !== 'oidc') {
    const message = `The auth provider "${name}" was removed from Kubernetes. Use its exec plugin.`;
    throw new Failure('credentials', message);
  }
  const { token, expires } = await oidcToken(user);
  return { authorization: `Bearer ${token}`, expires };
}
