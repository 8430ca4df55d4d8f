import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { cli, copyOfInstall, installCapture, scratch, writeJson } from '../support/cli.ts';
import { panel, square, tinyFiles } from '../support/tiny-game.ts';

/** A refusal must come before the work: with this heap, doing the work first would kill the process. */
async function expectRefusal(limit, args) {
  const { code, stdout, stderr } = await cli(args, { env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(`the limit is ${LIMITS[limit]}`)]);
}

/** A file that is one byte too long, and takes no room on disk. */
function oversized(limit, path) {
  writeFileSync(path, '');
  truncateSync(path, LIMITS[limit] + 1);
  return path;
}

test.each([
  ['jsonBytes', 'a.json', (file) => ['--legacy-camera-capture', file]],
  ['recordBytes', 'a.sample.json', (file) => ['replay', file]],
  ['bundleBytes', 'a.bundle.zip', (file) => ['replay', file]],
  ['pngBytes', 'a.png', (file) => ['diff', file, file]],
])('a file past %s is refused unread', (limit, name, argsOf) =>
  expectRefusal(limit, argsOf(oversized(limit, join(scratch(), name)))),
);

test('a game file past its limit is refused unread', () => {
  const root = copyOfInstall();
  oversized('gameEntryBytes', join(root, 'DATA', 'MAPS', 'AutoMAP', 'Land.msh'));
  return expectRefusal('gameEntryBytes', [
    '--root',
    root,
    '--legacy-camera-capture',
    installCapture('1-textures.json'),
  ]);
});

test('a flight of too many frames is refused before the first', () => {
  const script = writeJson(join(scratch(), 'long.json'), { fps: 240, steps: [{ durationMs: 3_600_000 }] });
  return expectRefusal('frames', ['--demo', '--fly', script]);
});

const many = (count, item) => Array(count).fill(item);
const sparks = { commands: [{ kind: 'burst', material: 'PLAIN', groups: 64, copies: 64 }] };
// One particle alive, and a thousand born each second.
const spray = { commands: [{ kind: 'stream', material: 'PLAIN', ringSize: 1, interval: [0.001, 0.001] }] };
const lamps = { commands: many(10, { kind: 'light' }) };

test.each([
  ['missionObjects', 10_001, { nodes: [{}] }],
  ['missionTriangles', 201, { nodes: [{ batches: [panel({ indices: many(20_000, [0, 1, 2]).flat() })] }] }],
  ['missionFoundations', 1001, { class: 'FORT', nodes: [{}], plan: { inner: square(1), outer: square(2) } }],
  ['missionNodes', 501, { nodes: many(1000, {}) }],
  ['missionBatches', 201, { nodes: [{ batches: many(1000, panel()) }] }],
  ['missionParticles', 49, { nodes: [{}], control: { onLoad: [{ action: 3, args: [0], effect: 'sparks' }] } }],
  ['missionParticles', 200, { nodes: [{}], control: { onLoad: [{ action: 3, args: [0], effect: 'spray' }] } }],
  ['missionLights', 201, { nodes: [{}], control: { onLoad: [{ action: 3, args: [0], effect: 'lamps' }] } }],
])('small files that multiply past %s are refused', (limit, count, model) => {
  const root = scratch();
  for (const [path, produce] of tinyFiles({
    models: { model },
    effects: { sparks, spray, lamps },
    objects: many(count, { model: 'model' }),
  })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), produce());
  }
  return expectRefusal(limit, ['--root', root, '--no-image']);
});
