import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/image/png.ts';
import { cli, copyOfInstall, installCapture, missedProbes, readJson, wornFile, wornInstall } from '../support/cli.ts';

const expected = readJson(wornFile('captures', 'expected.json'));
const worn = wornInstall();

test.each(expected.captures)('a worn install draws %s with warnings, and its probes hold', async (name) => {
  const { code, stderr, cwd } = await cli(['--root', worn, '--legacy-camera-capture', wornFile('captures', name)]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('warning: ')]);
  const picture = decodePng(readFileSync(join(cwd, 'out', name.replace('.json', '.render.png'))), name);
  const probes = expected.probes.filter(({ capture }) => capture === name);
  expect([probes.length > 0, missedProbes(picture, probes)]).toEqual([true, []]);
});

test('verify tolerates what a render does, and gives the place and hash of each warning', async () => {
  const { code, stdout, stderr } = await cli(['verify', '--root', worn, '--json']);
  const [{ counts, problems, unreadable }] = JSON.parse(stdout).missions;
  expect([code, unreadable, counts.objects, counts.objectFaces]).toEqual([1, [], 52, 190]);
  const file = 'UNITS/UNITS/BATTLE/c_w_hollow151.dat';
  const hash = createHash('sha256')
    .update(readFileSync(join(worn, file)))
    .digest('hex')
    .slice(0, 16);
  expect(problems).toContainEqual(expect.objectContaining({ file, offset: 8, hash, counter: 'object_part_skipped' }));
  expect(stderr).toContain(`[file ${file}, offset 8, hash ${hash}]`);
  expect(stderr).toMatch(/\[file Textures.lib, entry \S+, offset \d+, hash [0-9a-f]{16}\]/);
  expect(stderr).toMatch(/edition: part 1\nbuild: ru is assumed/);
  expect(stdout + stderr).not.toContain(join(worn, '..'));
});

test('the letter case of a folder does not change the edition, and a mark does', async () => {
  const root = copyOfInstall();
  cpSync(join(root, 'MISSIONS', 'Autodemo.00'), join(root, 'MISSIONS', 'Campaign', 'Extra'), { recursive: true });
  const verdict = async () => {
    const { code, stdout } = await cli(['verify', '--root', root, '--json']);
    return [JSON.parse(stdout).edition, code];
  };
  expect(await verdict()).toEqual(['part 1', 1]);
  writeFileSync(join(root, 'Iron_3D_p2.exe'), '');
  expect(await verdict()).toEqual(['part 2', 0]);
});

test.runIf(process.platform === 'linux')(
  'Missions beside MISSIONS is one folder, and two files of one name are refused',
  async () => {
    const root = copyOfInstall();
    const render = () => cli(['--root', root, '--legacy-camera-capture', installCapture('5-night.json'), '--no-image']);
    const dumpOf = ({ cwd }) => readFileSync(join(cwd, 'out', '5-night.frame.json'), 'utf8');
    const before = dumpOf(await render());
    mkdirSync(join(root, 'Missions', 'autodemo.00'), { recursive: true });
    renameSync(join(root, 'MISSIONS', 'Autodemo.00', 'sky.ske'), join(root, 'Missions', 'autodemo.00', 'Sky.ske'));
    symlinkSync('DATA', join(root, 'data'));
    expect(dumpOf(await render())).toBe(before);

    writeFileSync(join(root, 'MISSIONS', 'Autodemo.00', 'sky.ske'), '');
    const { code, stderr } = await render();
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining('MISSIONS/Autodemo.00/sky.ske and Missions/autodemo.00/Sky.ske'),
    ]);
  },
);
