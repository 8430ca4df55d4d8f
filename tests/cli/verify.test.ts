import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseNres, sourceOf } from '../../src/game/formats/nres.ts';
import { decodePng } from '../../src/image/png.ts';
import { cli, copyOfInstall, demoCapture, INSTALL, installCapture, readJson, scratch } from '../support/cli.ts';

test('verify counts what an install holds, and says where a mission of a shipped name differs from the shipped one', async () => {
  const { code, stdout } = await cli(['verify', '--root', INSTALL, '--json']);
  const { archives, missions } = JSON.parse(stdout);
  const { materials, textures, lightmaps } = readJson(installCapture('expected.json')).counts;
  expect([code, archives]).toEqual([1, { materials, textures, lightmaps }]);
  expect(missions[0].figures.slice(0, 2)).toEqual([
    { what: 'map', expected: 'automap', found: 'automap', matches: true },
    { what: 'objects', expected: 8, found: 36, matches: false },
  ]);
});

test('three damaged files are all reported, the other missions are still verified, and no path leaks', async () => {
  const root = copyOfInstall();
  for (const name of ['Second', 'Third'])
    cpSync(join(root, 'MISSIONS', 'Autodemo.00'), join(root, 'MISSIONS', name), { recursive: true });
  truncateSync(join(root, 'MISSIONS', 'Autodemo.00', 'data.tma'), 1000);
  truncateSync(join(root, 'MISSIONS', 'Second', 'sky.ske'), 500);
  const archive = readFileSync(join(root, 'turrets.rlb'));
  const mesh = parseNres(sourceOf(archive), '').find(({ name }) => /\.msh$/i.test(name));
  writeFileSync(join(root, 'turrets.rlb'), archive.fill(0, mesh.offset, mesh.offset + 4));

  const { code, stdout } = await cli(['verify', '--root', root]);
  const reported = new Set([...stdout.matchAll(/unreadable: (.*) at offset \d+: \S/g)].map((match) => match[1]));
  expect([code, ...reported]).toEqual([
    2,
    'MISSIONS/Autodemo.00/data.tma',
    'MISSIONS/Second/sky.ske',
    `turrets.rlb entry ${mesh.name}`,
  ]);
  expect(stdout.match(/frame: \d+ draws/g)).toHaveLength(2);
  expect(stdout).not.toContain(join(root, '..'));
});

test('the built-in game on disk verifies, fills a contact sheet, and gives the dump that it gives in memory', async () => {
  const root = join(scratch(), 'game');
  expect((await cli(['demo', root])).code).toBe(0);
  const { code, cwd } = await cli(['verify', '--root', root, '--contact-sheet']);
  const sheet = decodePng(readFileSync(join(cwd, 'out', 'contact-sheet.png')), '');
  const brightnessAt = (x) => sheet.pixels[4 * (135 * sheet.width + x)];
  expect([code, sheet.width, sheet.height, brightnessAt(240) > 0, brightnessAt(724) > 0]).toEqual([
    0,
    1932,
    294,
    true,
    true,
  ]);

  const dumpOf = async (capture) =>
    readFileSync(
      join((await cli(['--legacy-camera-capture', capture, '--no-image'])).cwd, 'out', 'noon.frame.json'),
      'utf8',
    );
  expect(await dumpOf(join(root, 'captures', 'noon.json'))).toBe(await dumpOf(demoCapture('noon')));
});

test('demo never writes over an install', async () => {
  const root = copyOfInstall();
  expect((await cli(['demo', root])).code).toBe(2);
  expect(readdirSync(root)).toEqual(readdirSync(INSTALL));
  expect(readFileSync(join(root, 'Textures.lib')).equals(readFileSync(join(INSTALL, 'Textures.lib')))).toBe(true);
});
