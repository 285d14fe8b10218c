import type { Owner } from '#core/api/common.ts';
import { EDIT_MANAGER, PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';
import type { Manager } from '#core/reconcilers/tool.ts';

export interface OwnerDescription {
  /** For an unknown manager this is its raw name, which is anyone's text. */
  name: string;
  about: string;
  /** Whether a claim is someone's manual change, whose age is worth showing. */
  person: boolean;
}

const program = (name: string, about: string): OwnerDescription => ({ name, about, person: false });
const person = (name: string, about: string): OwnerDescription => ({ name, about, person: true });

const SERVER_SIDE_KUBECTL = person('kubectl apply', 'Someone ran kubectl apply --server-side.');

/** Kadastre, kubectl and the control plane. A tool describes its own managers, in core/reconcilers. */
const KNOWN = new Map(
  Object.entries({
    [EDIT_MANAGER]: person('Kadastre', 'Someone edited this in Kadastre.'),
    [PAUSE_MANAGER]: person('Kadastre pause', 'Set by a pause in Kadastre, and put back on resume.'),
    kubectl: person('kubectl', 'Someone changed this with kubectl.'),
    'kubectl-client-side-apply': person(
      'kubectl apply',
      'Someone ran kubectl apply without --server-side. A server-side apply under another name never deletes its fields.',
    ),
    'kubectl-last-applied': program(
      'kubectl last-applied',
      "Keeps kubectl's record of what it last applied.",
    ),
    'before-first-apply': program(
      'before first apply',
      'Whoever set this before the first server-side apply, when no owners were recorded.',
    ),
    'ancient-changes': program(
      'older changes',
      'Earlier writers, whose records Kubernetes merged because there were more than ten.',
    ),

    'kube-apiserver': program('API server', 'The API server maintains this itself.'),
    'kube-scheduler': program('scheduler', 'The scheduler, which places Pods on Nodes.'),
    kubelet: program('kubelet', 'The agent on a Node, which reports on the Node and its Pods.'),
  }),
);

const KUBECTL_COMMAND =
  /^kubectl-(annotate|autoscale|create|debug|edit|expose|label|patch|replace|rollout|run|set|taint)$/;

function kubectlCommand(command: string): OwnerDescription {
  return person(`kubectl ${command}`, `Someone ran kubectl ${command}.`);
}

/** The row of the tool that writes under this name. */
export const toolManagerOf = ({ manager, subresource }: Omit<Owner, 'operation'>): Manager | undefined =>
  MANAGERS.find(
    (each) =>
      (each.isPrefix ? manager.startsWith(each.manager) : manager === each.manager) &&
      (each.subresource === undefined || each.subresource === subresource),
  );

export function describeOwner({ manager, operation, subresource }: Owner): OwnerDescription {
  const ofTool = toolManagerOf({ manager, subresource });
  if (ofTool) return (ofTool.person ? person : program)(ofTool.name, ofTool.about);
  if (manager === 'kubectl' && subresource === 'scale') return kubectlCommand('scale');
  if (manager === 'kubectl' && operation === 'Apply') return SERVER_SIDE_KUBECTL;
  const command = KUBECTL_COMMAND.exec(manager)?.[1];
  if (command) return kubectlCommand(command);
  const how = operation === 'Apply' ? 'server-side apply' : 'an update or a patch';
  return KNOWN.get(manager) ?? program(manager || 'unnamed', `A client that set this with ${how}.`);
}

/** The raw identity, which tells apart managers that share a plain name: "helm (Apply)". */
export function rawName({ manager, operation, subresource }: Owner): string {
  return `${manager} (${[operation, subresource].filter(Boolean).join(', ')})`;
}
