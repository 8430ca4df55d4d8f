import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkTask } from '../../../src/commands/check/task.ts';
import { goldenFiles } from '../../../src/files/golden-folder.ts';
import { writeBundle } from '../../../src/frame/bundle.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { parseNres, sourceOf } from '../../../src/game/formats/nres.ts';
import { parseTma } from '../../../src/game/formats/tma.ts';
import { closeRenderers } from '../../../src/gpu/drawing.ts';
import { openStill } from '../../../src/source/input.ts';
import { copyOfInstall, INSTALL, installCapture, readJson, scratch, writeJson } from '../../support/cli.ts';

const [golden, folder] = [scratch(), scratch()];
const path = writeJson(join(scratch(), 'panels.json'), {
  ...readJson(installCapture('1-textures.json')),
  viewport: [0, 0, 320, 240],
});

const check = ({ update = false, input = path, ...options }) =>
  checkTask({
    name: 'panels',
    files: goldenFiles(golden, 'panels'),
    capture: { path: input, update },
    report: { folder, html: true },
    options: { root: INSTALL, ...options },
  });

beforeAll(() => check({ update: true }));
afterAll(closeRenderers);

/** The reasons that a copy of the game fails with, once one of its files is altered. */
async function reasonsAfter(file: string, alter: (bytes: Buffer) => void) {
  const root = copyOfInstall();
  const bytes = readFileSync(join(root, file));
  alter(bytes);
  writeFileSync(join(root, file), bytes);
  const { status, reasons } = await check({ root });
  expect(status).toBe('changed');
  expect(reasons.length).toBeLessThanOrEqual(7);
  return reasons;
}

function entryOf(archive: Buffer, name: string) {
  const entries = parseNres(sourceOf(archive), name);
  const index = entries.findIndex((entry) => entry.name.toLowerCase() === name);
  return { ...entries[index], record: archive.length - 64 * (entries.length - index) };
}

test('the same game in another folder passes', async () => {
  expect(await check({ root: copyOfInstall() })).toMatchObject({ status: 'passed', reasons: [] });
});

test('one changed texel names the entry, the draw and the object that shows it', async () => {
  const reasons = await reasonsAfter('Textures.lib', (bytes) => {
    const firstTexel = entryOf(bytes, 'c_quad5.0').offset + 32;
    bytes[firstTexel + 1] ^= 0xff;
  });
  expect(reasons[0]).toBe('game files changed: textures.lib/c_quad5.0');
  expect(reasons[1]).toMatch(/^draw \d+, c_s_probe7 #1 panel \(node 0\) batch 0: the texels of C_QUAD5.0 changed/);
  expect(reasons.at(-1)).toMatch(/^100% of the error lies on c_s_probe7 #1/);
});

test("a material's new category names the draw and its state", async () => {
  const reasons = await reasonsAfter('Material.lib', (bytes) => {
    const additive = 2 << 2;
    bytes[entryOf(bytes, 'c_m3').record + 4] |= additive;
  });
  expect(reasons[0]).toBe('game files changed: material.lib/c_m3');
  expect(reasons[1]).toMatch(/^draw \d+, c_s_probe4 #0 panel \(node 0\) batch 0: .*blend opaque → add/);
});

test('a moved object is named with its move', async () => {
  const reasons = await reasonsAfter('MISSIONS/Autodemo.00/data.tma', (bytes) => {
    const { position } = parseTma(bytes, 'data.tma').objects[2];
    bytes.writeFloatLE(position[0] + 0.5, bytes.indexOf(Buffer.from(Float32Array.from(position).buffer)));
  });
  expect(reasons[0]).toBe('game files changed: missions/autodemo.00/data.tma');
  expect(reasons[1]).toMatch(/^draw \d+, c_s_probe10 #2 panel \(node 0\) batch 0: moved by \(0.5, 0, 0\)/);
});

test('two swapped transparent draws are named as a pair', async () => {
  const still = await openStill(path, { root: INSTALL });
  const { draws } = still.frame;
  const first = draws.findIndex(({ pass }) => pass === 'transparent');
  const frame = { ...still.frame, draws: draws.toSpliced(first, 2, draws[first + 1], draws[first]) };
  const input = join(scratch(), 'swapped.bundle.zip');
  writeFileSync(input, writeBundle(frame, dumpOf({ ...still, frame }, null)));
  const { reasons, differences } = await check({ input });
  const batch = 'c_s_probe48 #15 root (node 0) batch';
  expect(differences).toEqual([`draw ${first}, ${batch} 0: swapped with draw ${first + 1}, ${batch} 1`]);
  expect(reasons[0]).toBe(differences?.[0]);
  expect(reasons.at(-1)).toMatch(/^100% of the error lies on c_s_probe48 #15/);
});

test('a phase that is off by one second names the clock', async () => {
  const { reasons } = await check({ atmosphereSeconds: 113 });
  expect(reasons[0]).toBe('the clocks changed: atmosphereSeconds 112 → 113');
});

test('render pipelines fail an exact golden unless a tolerance is asked for, and 0 is no tolerance', async () => {
  const { reasons } = await check({ raster: 'hardware' });
  expect(reasons[0]).toMatch(/^the rasteriser changed: exact → hardware/);
  expect((await check({ raster: 'hardware', maxMeanError: 2 })).status).toBe('passed');
  expect((await check({ raster: 'hardware', maxMeanError: 0 })).status).toBe('changed');
  expect((await check({ raster: 'hardware', maxMeanError: 255, atmosphereSeconds: 113 })).status).toBe('changed');
});
