import { readFileSync } from 'node:fs';
import { Failure } from '#core/api/failure.ts';
import type { Cluster } from './kubeconfig.ts';

export function certificateAuthority(cluster: Cluster): Buffer | undefined {
  return dataOrFile(cluster['certificate-authority-data'], cluster['certificate-authority']);
}

export function dataOrFile(base64?: string | null, file?: string | null): Buffer | undefined {
  if (base64) return Buffer.from(base64, 'base64');
  return file ? readNamedFile(file) : undefined;
}

export function readNamedFile(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Failure(
      'credentials',
      `Cannot read a file that the kubeconfig names: ${(error as Error).message}`,
    );
  }
}
