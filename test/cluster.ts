import { inject, onTestFinished } from 'vitest';
import { clusterTools } from './cluster-tools.ts';
import { webhookTools } from './webhook.ts';

export const { kubeconfig, access } = inject('sandbox');
export const { client, kubectl, apply, newNamespace, installCrd, userWith } = clusterTools(kubeconfig);
export const webhooks = webhookTools(kubeconfig, onTestFinished);

/** A folder of other projects' manifests. Tests that need it skip without it. */
export const corpus = process.env.KADASTRE_CORPUS || undefined;
