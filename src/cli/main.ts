#!/usr/bin/env node
import { runCli } from './cli';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', () => process.exit());
process.exitCode = await runCli(process.argv.slice(2));
