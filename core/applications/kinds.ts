import type { KindRef } from '#core/api/common.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';

/** A bundle is no object: a ConfigMap records it. */
export const BUNDLE = { apiVersion: 'kadastre/v1', kind: 'Bundle' };

export const isBundle = ({ apiVersion, kind }: KindRef): boolean =>
  apiVersion === BUNDLE.apiVersion && kind === BUNDLE.kind;

export const isApplication = (kind: KindRef): boolean => !!reconcilerTypeOf(kind)?.application;

/** Whether an application of this kind has a manifest, and switches. */
export const isInCluster = (kind: KindRef): boolean => !isBundle(kind) && !reconcilerTypeOf(kind)?.objectless;
