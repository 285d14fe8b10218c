#!/usr/bin/env node
import { run } from './cli/program.ts';

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

await run(process.argv.slice(2));
