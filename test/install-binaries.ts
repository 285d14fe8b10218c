import { installProgram, PROGRAMS } from '#sandbox/binaries/programs.ts';
import { messageOf } from '#sandbox/log.ts';

for (const name of PROGRAMS) {
  await installProgram(name, console.error).catch((error: unknown) =>
    console.error(`NOT TESTED: whatever needs ${name}. It could not be installed: ${messageOf(error)}`),
  );
}

// Loading this installs Kubernetes and, in CI, fails if any program is missing.
await import('./binaries.ts');
