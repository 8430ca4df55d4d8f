import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../src/core/write.ts';
import { scratch } from '../support/cli.ts';

// Windows keeps its pipes out of the file system.
test.runIf(process.platform !== 'win32')('a pipe is written to, and stays a pipe', () => {
  const path = join(scratch(), 'pipe');
  execFileSync('mkfifo', [path]);
  const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  writeFile(path, 'frame');
  expect([readFileSync(reader, 'utf8'), statSync(path).isFIFO()]).toEqual(['frame', true]);
  closeSync(reader);
});
