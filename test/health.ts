// Objects in the states that a kubelet and controllers leave, for the rules of health. All times count back from NOW.

export const NOW = Date.parse('2026-03-01T03:00:00Z');
export const ago = (minutes: number): string => new Date(NOW - minutes * 60_000).toISOString();

/** Its uid is its name. */
export function object(apiVersion, kind, name, { metadata, ...rest } = {}, minutes = 0) {
  const identity = { name, namespace: kind === 'Node' ? undefined : 'shop', uid: name };
  return {
    apiVersion,
    kind,
    metadata: { ...identity, creationTimestamp: ago(minutes), ...metadata },
    ...rest,
  };
}

export function ownedBy({ apiVersion, kind, metadata: { name, uid } }, child) {
  const ownerReferences = [{ apiVersion, kind, name, uid, controller: true }];
  return { ...child, metadata: { ...child.metadata, ownerReferences } };
}

export const WEB = {
  name: 'web',
  image: 'web:1',
  resources: { limits: { memory: '256Mi' } },
  readinessProbe: { httpGet: { path: '/ready', port: 80 } },
};

export const running = (minutes) => ({ state: { running: { startedAt: ago(minutes) } } });
export const waiting = (reason, message?) => ({ state: { waiting: { reason, message } } });
export const crashLoop = (reason = 'Error') => ({
  ...waiting('CrashLoopBackOff'),
  restartCount: 5,
  lastState: { terminated: { exitCode: 1, reason } },
});

/** With one container, `web`, of this status. */
export function pod(name, status, { ready = status.ready === true, phase = 'Running', minutes = 0 } = {}) {
  const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: ago(minutes) }];
  const spec = { nodeName: 'node-1', containers: [structuredClone(WEB)] };
  return object(
    'v1',
    'Pod',
    name,
    { spec, status: { phase, conditions, containerStatuses: [{ name: 'web', ...status }] } },
    minutes,
  );
}
