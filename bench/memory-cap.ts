import { readdirSync, readFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { report } from './measure.ts';

const LIMIT_MB = Number(process.env.KADASTRE_BENCH_MEGABYTES ?? Math.min(8000, (0.8 * freemem()) / 1e6));
const CHECK_MS = 1000;

function statusOf(pid: string) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    const field = (name) => new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(status)?.[1] ?? '0';
    // Without mapped files, which every process of the browser would count again.
    const megabytes = ((Number(field('RssAnon')) + Number(field('RssShmem'))) * 1024) / 1e6;
    return [{ pid: Number(pid), parent: Number(field('PPid')), name: field('Name'), megabytes }];
  } catch {
    // It has just ended.
    return [];
  }
}

/** All that this process has started, however indirectly, with the largest first. */
function descendants() {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(statusOf);
  const below = (parent: number) =>
    all.filter((each) => each.parent === parent).flatMap((child) => [child].concat(below(child.pid)));
  return below(process.pid).toSorted((a, b) => b.megabytes - a.megabytes);
}

const sumOf = (processes) => Math.round(processes.reduce((sum, { megabytes }) => sum + megabytes, 0));

/** Ends the run before its processes together can take the machine down. */
export default function capMemory() {
  let peak = 0;
  const timer = setInterval(() => {
    const running = descendants();
    const total = sumOf(running);
    if (total > LIMIT_MB && peak <= LIMIT_MB) {
      const shares = [...new Set(running.map(({ name }) => name))]
        .map((name) => `${name} ${sumOf(running.filter((each) => each.name === name))} MB`)
        .join(', ');
      report(`STOPPED at ${total} MB, over the cap of ${LIMIT_MB.toFixed(0)} MB: ${shares}`);
      process.kill(process.pid, 'SIGINT');
    }
    peak = Math.max(peak, total);
    // An orderly end takes time. The small ones are spared, since they remove the temporary folders.
    while (sumOf(running) > LIMIT_MB) process.kill(running.shift().pid, 'SIGKILL');
  }, CHECK_MS);
  return () => {
    clearInterval(timer);
    report(`The run's processes held at most ${peak} MB together, under a cap of ${LIMIT_MB.toFixed(0)} MB`);
  };
}
