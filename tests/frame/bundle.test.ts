import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { hashOf } from '../../src/core/hash.ts';
import { formatRecord } from '../../src/core/json.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { writeBundle } from '../../src/frame/bundle.ts';
import { NO_FACTS } from '../../src/frame/dump.ts';
import { readBundle } from '../../src/game/dump/bundle.ts';
import { dumpOf } from '../../src/game/dump/dump.ts';
import { parseDump } from '../../src/game/dump/schema.ts';
import { targetHashes } from '../../src/gpu/rendered.ts';
import { builtInFrame } from '../generators/built-in-frames.ts';
import { FLAT, frame, rectangle, stage } from '../gpu/scenes.ts';
import { useRenderer } from '../gpu/use-renderer.ts';
import { captureAt, frameOf, sunnyDay, tinyMission } from '../support/tiny-game.ts';
import { combiners, pipelines, samplings } from './arbitraries.ts';

const renderer = useRenderer();

async function drawnDump(described) {
  return dumpOf(described, targetHashes(await renderer().render(described.frame, { raster: 'exact' }), 'exact'));
}

async function expectRoundTrip(described) {
  const dump = await drawnDump(described);
  const replayed = readBundle(writeBundle(described.frame, dump), 'a.zip');
  expect(formatRecord(await drawnDump(replayed))).toBe(formatRecord(dump));
  return replayed;
}

test.each(['interior', 'storm'])('the bundle of %s, replayed alone, gives the same dump and pixels', async (name) => {
  await expectRoundTrip(builtInFrame(name));
});

test('a frame with any state, and with no mission, clocks or camera, comes back from its bundle', async () => {
  const { texture } = stage(8, (x, y, level) => [30 * x, 30 * y, 80 * level, 30 * (x ^ y)], { levelCount: 3 });
  const shapes = fc
    .tuple(pipelines, combiners, samplings, samplings, fc.boolean())
    .map(([pipeline, combiner, first, second, isProjected]) => ({
      pipeline,
      combiner,
      stages: [first, second].map((sampling) => ({ texture, ...sampling })),
      textureFactor: [200, 100, 50, 150],
      uvs: rectangle(-1, -1, 2, 2).map(([u, v]) => [u, v, v / 9, u / 9]),
      diffuse: [[250, 200, 150, 100]],
      specular: [[10, 20, 30, 200]],
      view: { ...FLAT, viewport: [1, 2, 13, 11] },
      ...(isProjected && { points: rectangle(0, 0, 12, 12), inverseW: Float32Array.of(1, 2, 3, 4) }),
    }));
  const device = { width: 16, height: 16, depthBits: 16, colorFormat: 'rgb565-dithered' };
  const facts = { ...NO_FACTS, rules: { stars: 'off' } };
  await fc.assert(
    fc.asyncProperty(fc.array(shapes, { minLength: 1, maxLength: 4 }), async (all) => {
      expect((await expectRoundTrip({ frame: frame(all, device), facts })).facts).toMatchObject(facts);
    }),
  );
});

describe('a bundle of release 0.1.0', () => {
  const bytes = readFileSync(packagePath('tests', 'fixtures', 'stored', 'v1.bundle.zip'));
  const text = unzipSync(bytes)['frame.json'];
  const [written, upgraded] = [JSON.parse(Buffer.from(text)), parseDump(text, 'frame.json')];

  test('keeps every value of its dump, and gains the state that was drawn with', () => {
    expect(upgraded).toMatchObject(written);
    expect([written.rules, upgraded.rules]).toEqual([undefined, {}]);
    expect(upgraded.device).toEqual({
      colorFormat: 'rgb888',
      depthBits: 32,
      offscreen: { width: 256, height: 256, colorFormat: 'rgb565' },
    });
    expect(upgraded.draws.filter(({ pass, target }) => (pass === 'reflection') !== (target === 'offscreen'))).toEqual(
      [],
    );
    expect(upgraded.draws.find(({ pass }) => pass === 'water').textures).toMatchObject([
      { filter: 'trilinear', bumpMatrix: [Math.fround(0.01), 0, 0, Math.fround(0.01)] },
      { filter: 'trilinear', hash: null },
    ]);
    expect(upgraded.pipelines.find(({ decalBias }) => decalBias)).toMatchObject({
      blendFactors: ['src-alpha', 'one-minus-src-alpha'],
      depthCompare: 'less-equal',
      alphaCompare: 'greater-equal',
      alphaReference: 1,
      zBias: 1,
      fog: true,
      specular: true,
    });
  });

  test("gives the pixels that it gave then, and today's dump of it equals its own", async () => {
    expect(written.targets.raster).toBe('exact');
    expect(await drawnDump(readBundle(bytes, 'v1.bundle.zip'))).toStrictEqual(upgraded);
  });
});

const tiny = frameOf(tinyMission({ sky: sunnyDay() }), captureAt([200, 0, 9]));
const BUNDLE = writeBundle(tiny.frame, dumpOf(tiny, null));
const NAMES = Object.keys(unzipSync(BUNDLE));
const [BUFFER, TEXTURE] = ['buffers/', 'textures/'].map((folder) => NAMES.find((name) => name.startsWith(folder)));

function edited(edit) {
  const entries = unzipSync(BUNDLE);
  edit(entries);
  return () => readBundle(zipSync(entries), 'a.zip');
}

test.each(['frame.json', BUFFER, TEXTURE])('an altered or missing %s is refused by name', (name) => {
  expect(edited((entries) => entries[name].fill(7, 0, 1))).toThrow(`a.zip entry ${name}: damaged or altered`);
  expect(edited((entries) => delete entries[name])).toThrow(`a.zip entry ${name}: missing`);
});

test.each([
  [{ pipelineKey: 7 }, /draw 1: pipelines has no key 7/],
  [{ combiner: 'custom' }, /draws.1: a custom combiner, and no other, has combinerSteps/],
  [{ textures: [] }, /draw 1: the combiner detail takes 2/],
  [{ matrices: { world: null, view: 'nowhere' } }, /draw 1: camera.views/],
  [{ target: 'offscreen' }, /draw 1: the frame has no offscreen target/],
])('a dump edited to %j is refused even with its hash renewed', (change, message) => {
  const edit = (entries) => {
    const [dump, manifest] = ['frame.json', 'manifest.json'].map((name) => JSON.parse(Buffer.from(entries[name])));
    Object.assign(dump.draws[1], change);
    entries['frame.json'] = Buffer.from(JSON.stringify(dump));
    entries['manifest.json'] = Buffer.from(JSON.stringify({ ...manifest, dump: hashOf(entries['frame.json']) }));
  };
  expect(edited(edit)).toThrow(message);
});

test('an entry that claims gigabytes is refused before it is unpacked', () => {
  const bytes = Buffer.from(BUNDLE);
  for (const field of [22, bytes.indexOf('PK\x01\x02') + 24]) bytes.writeUInt32LE(0x70000000, field);
  expect(() => readBundle(bytes, 'a.zip')).toThrow(/^a.zip.*(damaged|the limit is)/);
});

test('a bundle with any bytes changed or cut off gives the same frame or a message', () => {
  const place = fc.noBias(fc.nat(BUNDLE.length - 1));
  fc.assert(
    fc.property(place, fc.nat(255), fc.boolean(), (at, byte, isCut) => {
      try {
        expect(dumpOf(readBundle(isCut ? BUNDLE.subarray(0, at) : BUNDLE.with(at, byte), 'a.zip'), null)).toEqual(
          dumpOf(tiny, null),
        );
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
});
