import { addonManagerNames } from './addon-manager/names.ts';
import { argoCdNames } from './argocd/names.ts';
import { autoscalersNames } from './autoscalers/names.ts';
import { clusterApiNames } from './cluster-api/names.ts';
import { fleetNames } from './fleet/names.ts';
import { fluxNames } from './flux/names.ts';
import { helmNames } from './helm/names.ts';
import { k3sNames } from './k3s/names.ts';
import { kappNames } from './kapp/names.ts';
import { kubernetesNames } from './kubernetes/names.ts';
import { kyvernoNames } from './kyverno/names.ts';
import { strimziNames } from './strimzi/names.ts';
import type { Manager, Names } from './tool.ts';

/** Apart from `TOOLS`, so that the first page loads no forecast or renderer. A field's owners are listed in this order. */
export const NAMES: readonly Names[] = [
  fluxNames,
  argoCdNames,
  helmNames,
  k3sNames,
  addonManagerNames,
  kyvernoNames,
  autoscalersNames,
  kubernetesNames,
  clusterApiNames,
  strimziNames,
  fleetNames,
  kappNames,
];

export const MANAGERS: readonly Manager[] = NAMES.flatMap(({ managers }) => managers);
