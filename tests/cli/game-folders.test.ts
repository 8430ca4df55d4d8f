import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfInstall, INSTALL, scratch } from '../support/cli.ts';
import { run } from '../support/in-process.ts';

const POINTER = 'it is a Git LFS pointer, not the file itself; run "git lfs pull"';
const onLinux = test.runIf(process.platform === 'linux');

const pointerTo = (hash, size) => `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${size}\n`;
const render = (root) => run(['--root', root, '--mission', 'Autodemo.00', '--size', '16x12', '--no-image']);

function withPointers(...paths) {
  const root = copyOfInstall();
  for (const path of paths) {
    const bytes = readFileSync(join(root, path));
    writeFileSync(join(root, path), pointerTo(createHash('sha256').update(bytes).digest('hex'), bytes.length));
  }
  return root;
}

test.each([
  ['Textures.lib', 2],
  ['MISSIONS/Autodemo.00/data.tma', 2],
  ['DATA/MAPS/AutoMAP/Land1.wea', 2],
  ['Iron_3D.ini', 2],
  ['sounds.lib', 0],
])('a Git LFS pointer in place of %s is named, with exit code %i', async (path, expected) => {
  const { code, stderr } = await render(withPointers(path));
  expect([code, stderr]).toEqual([expected, expect.stringContaining(`${path}: ${POINTER}`)]);
});

test('verify names each shared archive that is a pointer, even one that no mission got as far as', async () => {
  const { code, stdout } = await run(['verify', '--root', withPointers('Material.lib', 'Textures.lib')]);
  expect(code).toBe(2);
  expect(stdout).toContain(`\nMaterial.lib: ${POINTER}\nTextures.lib: ${POINTER}\nlightmap.lib: hash `);
  expect(stdout).toContain(`unreadable: Material.lib: ${POINTER} [file Material.lib]`);
});

test.each([
  ['/annex/objects/SHA256E-s9--0.rlb\n', 'a git-annex pointer'],
  ['../shared/static.rlb', 'a symbolic link that Git checked out as text'],
])('an archive that holds %j is named as %s', async (text, cause) => {
  const root = copyOfInstall();
  writeFileSync(join(root, 'static.rlb'), text);
  expect((await render(root)).stderr).toContain(`error: static.rlb: it is ${cause}`);
});

test.each(['\n', '\r\n'])('a pointer to the English Terrain.dll, with line ends %j, gives its build', async (end) => {
  const root = copyOfInstall();
  writeFileSync(join(root, 'Terrain.dll'), pointerTo('6d3e68f0e15b297f'.padEnd(64, '0'), 708608).replaceAll('\n', end));
  const { build } = JSON.parse((await run(['verify', '--root', root, '--json'])).stdout);
  expect(build).toMatchObject({ name: 'en', file: { bytes: 708608, hash: '6d3e68f0e15b297f' } });
});

onLinux('a link that leads nowhere is not said to be no such file', async () => {
  const root = copyOfInstall();
  rmSync(join(root, 'static.rlb'));
  symlinkSync('gone', join(root, 'static.rlb'));
  expect((await render(root)).stderr).toContain('static.rlb: it is a folder, or a link to a file that is not there');
});

onLinux('two archives of one name are refused, even where the frame could do without both', async () => {
  const root = copyOfInstall();
  cpSync(join(root, 'effects.rlb'), join(root, 'EFFECTS.RLB'));
  const { code, stderr } = await render(root);
  expect([code, stderr]).toEqual([2, expect.stringContaining('error: EFFECTS.RLB and effects.rlb are one name')]);
});

test('a mod that was unpacked one folder too deep is verified as itself, not as the mission of its name', async () => {
  const root = copyOfInstall();
  const inner = join(root, 'MISSIONS', 'Mod', 'MISSIONS', 'Autodemo.00');
  cpSync(join(root, 'MISSIONS', 'Autodemo.00'), inner, { recursive: true });
  writeFileSync(join(inner, 'data.tma'), '');
  const { missions } = JSON.parse((await run(['verify', '--root', root, '--json'])).stdout);
  expect(missions.map(({ unreadable }) => unreadable.length)).toEqual([0, 1]);
});

onLinux('verify warns of a mission that it cannot list', async () => {
  const root = copyOfInstall();
  cpSync(join(root, 'MISSIONS', 'Autodemo.00', 'sky.ske'), join(root, 'MISSIONS', 'Lost', 'sky.ske'));
  mkdirSync(Buffer.concat([Buffer.from(join(root, 'MISSIONS', 'm')), Buffer.from([0xe8])]));
  expect(JSON.parse((await run(['verify', '--root', root, '--json'])).stdout).warnings).toEqual([
    'MISSIONS/Lost has a sky.ske but no data.tma, so it is not taken for a mission',
    'MISSIONS/m\uFFFD cannot be opened, since its name is not in UTF-8; rename it',
  ]);
});

test('a root that is inside the game, or just above it, is answered with the game folder', async () => {
  const above = scratch();
  cpSync(INSTALL, join(above, 'Parkan'), { recursive: true });
  const hint = `; the game is in "${join(above, 'Parkan')}"`;
  for (const [root, cause] of [
    [above, 'it has no Textures.lib, MISSIONS, DATA'],
    [join(above, 'Parkan', 'DATA'), 'it has no Textures.lib, MISSIONS, DATA'],
    [join(above, 'Parkan', 'Textures.lib'), 'it is a file'],
  ])
    expect((await render(root)).stderr).toContain(cause + hint);
  expect((await run(['verify', '--root', '.'], { cwd: above })).stderr).toContain('; the game is in "Parkan"');
});
