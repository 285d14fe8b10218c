import { writeFile } from 'node:fs/promises';

export const SANDBOX_CONTEXT = 'sandbox';

export interface Access {
  server: string;
  /** In PEM form. */
  certificateAuthority: string;
  token: string;
  namespace?: string;
}

export async function writeKubeconfig(path: string, access: Access): Promise<void> {
  const name = SANDBOX_CONTEXT;
  const { server, token, namespace } = access;
  const authority = Buffer.from(access.certificateAuthority).toString('base64');
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': authority } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    'current-context': name,
  };
  await writeFile(path, JSON.stringify(config, null, 2), { mode: 0o600 });
}
