import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cli, INSTALL, installCapture, NO_ADAPTER, scratch } from '../support/cli.ts';

/** A machine on which no native addon loads, as when a system library is missing. */
function withoutAddons() {
  const preload = join(scratch(), 'no-addons.mjs');
  writeFileSync(preload, "process.dlopen = () => { throw new Error('a library is missing'); };");
  return { NODE_OPTIONS: `--import ${pathToFileURL(preload)}` };
}

test('doctor lists working adapters, and keeps what drivers print to itself', async () => {
  const { code, stdout, stderr } = await cli(['doctor']);
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^ok +\w+: .+ \(the default\)$/m);
  const { adapters } = JSON.parse((await cli(['doctor', '--json'])).stdout);
  expect(adapters[0]).toEqual({ name: expect.stringMatching(/^\w+: /), problem: null });
});

// Only Linux lets the environment take its drivers away.
test.runIf(process.platform === 'linux')('with no driver it exits with 3 and says what to install', async () => {
  const { code, stderr } = await cli(['doctor'], { env: NO_ADAPTER });
  expect(code).toBe(3);
  expect(stderr).toMatch(/^error: no graphics adapter was found.*apt-get install libegl-dev /);
});

test('when Dawn cannot load, drawing exits with 3 and leaves no PNG, and a dump alone still works', async () => {
  const args = ['--root', INSTALL, '--legacy-camera-capture', installCapture('2-models.json')];
  const drawn = await cli(args, { env: withoutAddons() });
  expect(drawn.code).toBe(3);
  expect(drawn.stderr).toMatch(/Dawn .* cannot load: a library is missing\n(Install|Use) /);
  expect(existsSync(join(drawn.cwd, 'out'))).toBe(false);
  expect((await cli([...args, '--no-image'], { env: withoutAddons() })).code).toBe(0);
});
