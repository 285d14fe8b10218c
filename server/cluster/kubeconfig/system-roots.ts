import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';

/** Where systems keep their roots in one file, of which kubectl reads the first that exists. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** From 22.15 on, Node can ask the keychain of macOS and the store of Windows, which are not files. */
const platform: typeof tls & { getCACertificates?(type: 'system'): string[] } = tls;

/** The system's roots, and Node's own, which it drops as soon as it is given any other. */
export function systemRoots(): string[] {
  const { SSL_CERT_FILE: bundle, SSL_CERT_DIR: folders, NODE_EXTRA_CA_CERTS: extra } = process.env;
  const texts = [
    (bundle ? [bundle] : BUNDLES).map(textOf).find(Boolean) ?? '',
    ...(folders ? folders.split(delimiter) : FOLDERS).flatMap(filesIn).map(textOf),
    ...(platform.getCACertificates?.('system') ?? []),
    ...tls.rootCertificates,
    extra ? textOf(extra) : '',
  ];
  // Most roots are in several of these places, wrapped at different widths, and parsing one is slow.
  const found = texts.flatMap((text) => text.match(CERTIFICATE) ?? []);
  return [...new Map(found.map((pem) => [pem.replaceAll(/\s/g, ''), pem])).values()];
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
