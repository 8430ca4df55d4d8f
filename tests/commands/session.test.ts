import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { pool } from '../../src/commands/tasks.ts';
import { hashOf } from '../../src/core/hash.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { createTexture, encodePng, InputError, listMissions, openSession, PLAIN_PIPELINE } from '../../src/index.ts';
import { INSTALL, installCapture, missedProbes, readJson } from '../support/cli.ts';

const session = openSession();
afterAll(() => session.close());
const expected = readJson(installCapture('expected.json'));

test('missions and objects are listed', async () => {
  expect(await listMissions({ root: INSTALL })).toEqual([expected.mission]);
  const objects = await session.listObjects({ root: INSTALL });
  const counts = ['building', 'unit', 'vegetation', 'rock'].map(
    (kind) => objects.filter((each) => each.kind === kind).length,
  );
  expect([counts, objects[0].name, objects[0].position]).toEqual([
    expected.counts.objects_by_kind,
    'c_s_probe4 #0',
    [87, 90, 39.75],
  ]);
  expect(Math.max(...objects[0].size)).toBeGreaterThan(0);
});

test("a frame's dump and pixels come back without a file, and its Frame draws the same again", async () => {
  const { frame, dump, picture } = await session.renderFrame({
    root: INSTALL,
    capture: installCapture('5-night.json'),
  });
  expect(
    missedProbes(
      picture,
      expected.probes.filter(({ capture }) => capture === '5-night.json'),
    ),
  ).toEqual([]);
  expect(dump.draws).toHaveLength(frame.draws.length);
  expect(Buffer.compare((await session.drawFrame(frame)).picture.pixels, picture.pixels)).toBe(0);
});

test("a program's own frame is drawn, and one that could upset the device is refused", async () => {
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const draw = {
    target: 'main',
    pass: 'mine',
    label: { object: 'corner', part: '', material: null, materialPhase: null, sortKey: null, firstIndex: 0 },
    view: { name: 'clip', clipFromWorld: identity, depthRange: [0, 1], clipPlane: null },
    world: identity,
    positions: Float32Array.of(-1, 1, 0, 0, 1, 0, -1, -3, 0),
    uvs: new Float32Array(12),
    colors: Uint8Array.from([0, 1, 2].flatMap(() => [200, 100, 50, 255, 0, 0, 0, 255])),
    indices: Uint16Array.of(0, 1, 2),
    stages: [],
    combiner: 'diffuse',
    fogColor: [0, 0, 0],
    pipeline: PLAIN_PIPELINE,
  };
  const frame = {
    width: 2,
    height: 1,
    clearColor: [1, 2, 3],
    colorFormat: 'rgb888',
    depthBits: 32,
    offscreen: null,
    draws: [draw],
  };
  expect([...(await session.drawFrame(frame)).picture.pixels]).toEqual([200, 100, 50, 255, 1, 2, 3, 255]);
  await expect(session.drawFrame({ ...frame, draws: [{ ...draw, indices: Uint16Array.of(0, 1, 9) }] })).rejects.toThrow(
    InputError,
  );
});

describe('the textures of a session', () => {
  const LAKE = { root: INSTALL, capture: packagePath('tests/fixtures/stored/0.2.0-water/shots/lake.json') };
  const texturesOf = ({ draws }) =>
    draws.flatMap(({ stages }) => stages.map(({ texture }) => texture)).filter((texture) => texture !== 'offscreen');
  const pixelsOf = ({ picture }) => hashOf(picture.pixels);

  test('cross once, in either direction, and again to a process that has replaced the first', async () => {
    const connection = pool.connect();
    /** For each message with a frame, whether any texels were in it. */
    const crossed = [];
    const run = async (task, job) => {
      const answer = await connection.run(task, job);
      crossed.push(texturesOf((job.frame ? job : answer).frame).some(({ texels }) => texels.length > 0));
      return answer;
    };
    vi.spyOn(pool, 'connect').mockReturnValueOnce({ ...connection, run });
    const watched = openSession();
    onTestFinished(() => watched.close());

    const [first, second] = [await watched.renderFrame(LAKE), await watched.renderFrame(LAKE)];
    expect(pixelsOf(await watched.drawFrame(second.frame))).toBe(pixelsOf(first));
    const contentOf = ({ frame }) => texturesOf(frame).map(({ texels }) => hashOf(texels));
    expect(contentOf(structuredClone(second))).toEqual(contentOf(first));
    expect(crossed).toEqual([true, false, false]);
    await connection.close();
    expect(pixelsOf(await watched.drawFrame(second.frame))).toBe(pixelsOf(first));
    expect(crossed.slice(3)).toEqual([false, true]);
  });

  test('may be changed by the program, which changes no later frame and is not overlooked', async () => {
    const first = await session.renderFrame(LAKE);
    const textures = new Set(texturesOf(first.frame));
    for (const { texels } of textures) texels.fill(255);
    await expect(session.drawFrame(first.frame)).rejects.toThrow('does not match its hash');
    for (const texture of textures) Object.assign(texture, createTexture(texture));
    expect(pixelsOf(await session.drawFrame(first.frame))).not.toBe(pixelsOf(first));
    expect(pixelsOf(await session.drawFrame((await session.renderFrame(LAKE)).frame))).toBe(pixelsOf(first));
  });
});

test('a frame that is not plain data is bad input', async () => {
  await expect(session.drawFrame({ width: () => 1 })).rejects.toThrow(InputError);
});

test('a closed session starts no process that would keep the program alive', async () => {
  const closed = openSession();
  await closed.close();
  await expect(closed.listObjects({ demo: true }).finally(closed.close)).rejects.toThrow('the session is closed');
});

test('encodePng refuses pixels that do not fill the picture', () => {
  expect(() => encodePng({ width: 2, height: 2, pixels: new Uint8Array(12) })).toThrow(InputError);
});
