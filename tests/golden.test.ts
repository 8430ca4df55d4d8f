import { expect, test } from 'vitest';
import { packagePath } from '../src/core/package-root.ts';
import { cli, INSTALL } from './support/cli.ts';

test("the project's own goldens hold", async () => {
  const { code, stdout } = await cli(['check', packagePath('golden', 'suite.json'), '--golden', packagePath('golden')]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('4 passed') });
});

test.each(['v1.sample.json', 'v1.bundle.zip'])('the stored %s still replays', async (name) => {
  const { code, stdout } = await cli([
    'replay',
    packagePath('tests', 'fixtures', 'stored', name),
    '--root',
    INSTALL,
    '--json',
  ]);
  expect([code, JSON.parse(stdout).frames[0].drawCount > 0]).toEqual([0, true]);
});
