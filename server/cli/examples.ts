/** By the command's words. The help of `kadastre` shows the first of each, and all of serving. */
const EXAMPLES: Record<string, [options: string, purpose: string][]> = {
  '': [
    ['', 'the dashboard, on your kubeconfig'],
    ['--sandbox', 'try it on a throwaway local cluster'],
    ['--context prod --read-only', 'look, with no way to change anything'],
  ],
  blame: [
    ['deploy/checkout -n shop', 'who owns each line'],
    ['node/worker-1 -o json', 'each field and its owners, for a script'],
  ],
  source: [
    ['deploy/checkout -n shop', 'where each field comes from, and what differs'],
    ['deploy/checkout --clone ~/src/fleet -o json', 'from your clone, for a script'],
  ],
  commit: [
    ['deploy/checkout -n shop --push', 'put a hotfix in Git, on a new branch'],
    ['deploy/checkout --field /spec/replicas --dry-run', 'the diff and its proof, for one field'],
  ],
  pause: [
    ['deploy/checkout -n shop', 'keep Flux from undoing an edit'],
    ['deploy/checkout --for 2h --reason "hotfix"', 'for a time, and say why'],
    ['deploy/checkout --switch flux-suspend', 'suspend its whole Kustomization'],
  ],
  resume: [
    ['deploy/checkout -n shop', 'put back what the pause changed'],
    ['--expired', 'end every pause that is due'],
  ],
  freeze: [
    ['-n shop --reason "outage" --for 2h', 'pause all that reconciles a namespace'],
    ['-n shop --dry-run', 'the plan, and how far it reaches'],
  ],
  thaw: [
    ['-n shop', 'lift the freeze'],
    ['-n shop --if-safe', 'only if no change would be reverted'],
  ],
  timeline: [
    ['deploy/checkout -n shop', 'what changed, newest first'],
    ['deploy/checkout --clone ~/fleet', 'with the commits that changed it'],
  ],
  problems: [
    ['-A', 'what needs attention, worst first'],
    ['-n shop -o json', 'one namespace, for a script'],
  ],
  survey: [
    ['-A', 'all that is paused or was changed by hand'],
    ['-n shop --secrets -o json', 'one namespace, for a script'],
  ],
  handover: [
    ['-n shop', 'the last 12 hours, and what is still open'],
    ['-A --since 3d', 'the whole cluster, after a weekend'],
  ],
  apply: [
    ['-f manifests -R --dry-run', 'the plan for a folder of manifests'],
    ['-f manifests -R --name shop --prune', 'apply it, and delete what it no longer has'],
    ['-f - --wait-for-cluster', 'apply standard input once the cluster is up'],
  ],
  'check bootstrap': [
    ['machine/worker-0', 'where a Cluster API Machine is stuck'],
    ['cluster/edge -n fleet', 'the same for all the Machines of a Cluster'],
    ['crd/seedconfigs.bootstrap.example.org', 'whether a provider keeps the contract'],
  ],
};

/** For the command of this name, or with none for the whole program. */
export function examplesOf(name?: string): string {
  const rows = Object.entries(EXAMPLES).flatMap(([words, examples]) => {
    const isNamed = (words.split(' ')[0] || 'serve') === (name ?? 'serve');
    return examples.slice(0, isNamed ? undefined : name ? 0 : 1).map(([options, purpose]) => ({
      line: ['kadastre', words, options].filter(Boolean).join(' '),
      purpose,
    }));
  });
  const width = Math.max(...rows.map(({ line }) => line.length));
  return ['\nExamples:', ...rows.map(({ line, purpose }) => `  ${line.padEnd(width)}   ${purpose}`)].join(
    '\n',
  );
}
