import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { BundleFile } from '#core/api/bundle.ts';

export const MAX_BUNDLE_BYTES = 64 * 2 ** 20;
export const TOO_LARGE = `The files come to more than the limit of ${MAX_BUNDLE_BYTES / 2 ** 20} MiB.`;

/** Which files of a folder are read. */
export const isManifestFile = (name: string): boolean => /\.(ya?ml|json)$|(^|[\\/])Kustomization$/.test(name);

/** UTF-8, or UTF-16 with a byte order mark, as PowerShell writes it. */
export const decodeFile = (name: string, bytes: Uint8Array): BundleFile => ({
  name,
  text: legacyHookDecode(bytes),
});
