import { describe, expect, test } from 'vitest';
import { mat4 } from '../../../../src/core/math.ts';
import { checkFrame } from '../../../../src/frame/check-frame.ts';
import { pairFrames } from '../../../../src/frame/diff/by-geometry/pair-frames.ts';
import { measureLevels } from '../../../../src/image/metrics.ts';
import { readRecordedFrame } from '../../../../src/trace/recording.ts';
import { projectedOnCpu, recordFrame } from '../../../generators/frame-recording.ts';
import { useRenderer } from '../../../gpu/use-renderer.ts';
import { sampleBundle, sampleBytes, samplePath, saved } from '../../../trace/recordings.ts';

const renderer = useRenderer();
const pictureOf = async ({ frame }) => (await renderer().render(frame, { raster: 'exact' })).picture;
const sample = (name) => readRecordedFrame(samplePath(`${name}.trace`));
const written = (frame, style) => readRecordedFrame(saved(recordFrame(frame, style)));
const [plain, water] = ['plain', 'water'].map(sampleBundle);
const BUNDLES = { plain, water };

const PLANTED = [
  { object: 'c_s_probe7 #1', kind: 'state', text: 'mip filter: point in the recording, linear in ours' },
  { object: 'terrain', kind: 'state', text: 'fog: off in the recording, on in ours' },
  { object: 'c_s_probe4 #0', kind: 'placement', text: 'moved 2 units, by (0, 0, 2), in the recording' },
  {
    object: 'c_s_probe29 #8',
    kind: 'vertex-colour',
    text: expect.stringMatching(/are (10|9\.\d)% darker in the recording/),
  },
  { object: 'c_s_probe22 #6', kind: 'missing', text: 'missing from the recording' },
];

describe('the samples', () => {
  test.each(['plain', 'water'])(
    '%s has no difference from its bundle, and gets its names draw for draw',
    async (name) => {
      const { drawDifferences, hud, space, triangles, named } = pairFrames(BUNDLES[name], await sample(name));
      expect([drawDifferences, hud, space]).toEqual([[], [], 'world']);
      expect(triangles).toEqual({ ours: triangles.ours, theirs: triangles.ours, paired: triangles.ours });
      const namesOf = ({ frame }) =>
        frame.draws.map(({ pass, label }) => [pass, label.object, label.part.replace(/ \(call \d+\)$/, '')]);
      expect(namesOf(named)).toEqual(namesOf(BUNDLES[name]));
    },
  );

  test('same-but-reordered has only its HUD', async () => {
    const { drawDifferences, hud } = pairFrames(plain, await sample('same-but-reordered'));
    expect(drawDifferences).toEqual([]);
    // The second quad is a bar inside the first.
    expect(hud.map(({ rect }) => rect)).toEqual([
      [8, 440, 160, 32],
      expect.anything(),
      [568, 408, 64, 64],
      [317, 237, 6, 6],
    ]);
  });

  test('changed has exactly the five differences of its truth file', async () => {
    const { drawDifferences } = pairFrames(plain, await sample('changed'));
    const { changed } = JSON.parse(sampleBytes('changed.truth.json'));
    expect(drawDifferences).toEqual(PLANTED);
    expect(drawDifferences.map(({ object }) => object).sort()).toEqual(changed.map(({ object }) => object).sort());
  });
});

describe('a world that arrives projected', () => {
  test('replays as the frame that it was made from, with no camera', async () => {
    const recorded = await written(projectedOnCpu(water.frame));
    expect([recorded.whyNoCamera, recorded.warnings]).toEqual([expect.stringContaining('already projected'), []]);
    const [expected, actual] = [await pictureOf(water), await pictureOf(recorded)];
    expect(measureLevels({ expected, actual }).meanError).toBeLessThan(0.5);
  });

  test.each([
    ['plain', {}],
    ['water', {}],
    ['water', { guardBand: 3, wScale: 2.5 }],
  ])('%s, clipped with %o, is paired on the screen with no difference', async (name, style) => {
    const ours = BUNDLES[name];
    const { drawDifferences, hud, space, triangles, observations } = pairFrames(
      ours,
      await written(projectedOnCpu(ours.frame, style)),
    );
    expect([drawDifferences, hud, space]).toEqual([[], [], 'screen']);
    expect(triangles.theirs).toBeGreaterThan(triangles.ours);
    expect(triangles.paired).toBeGreaterThan(0.99 * triangles.theirs);
    expect(observations.objects.filter(({ triangles }) => triangles.ours !== triangles.theirs)).toEqual([]);
  });

  test("has the five planted differences too, with the move in the world's units", async () => {
    const recorded = await written(projectedOnCpu((await sample('changed')).frame, { wScale: 2 }));
    expect(pairFrames(plain, recorded).drawDifferences).toEqual(PLANTED);
  });

  test('half a pixel off is one difference, of no object', async () => {
    const recorded = await written(projectedOnCpu(plain.frame, { shift: -0.5, guardBand: 2 }));
    expect(pairFrames(plain, recorded).drawDifferences).toEqual([
      { object: null, kind: 'placement', text: expect.stringContaining('(-0.5, -0.5) pixels from ours') },
    ]);
  });

  test('keeps its HUD apart', async () => {
    const { frame } = await sample('same-but-reordered');
    const [flat, deep] = [true, false].map((isFlat) => frame.draws.filter(({ inverseW }) => !!inverseW === isFlat));
    const draws = [flat[0], ...projectedOnCpu({ ...frame, draws: deep }).draws, ...flat.slice(1)];
    const { drawDifferences, hud } = pairFrames(plain, await written({ ...frame, draws }));
    expect([drawDifferences, hud.length]).toEqual([[], 4]);
  });

  test('is paired with another such recording', async () => {
    const [first, second] = await Promise.all(
      [1, 3].map((guardBand) => written(projectedOnCpu(plain.frame, { guardBand }))),
    );
    expect(pairFrames(first, second).drawDifferences).toEqual([]);
  });
});

test('a world in another space is paired on the screen', async () => {
  const shift = mat4.translation([100, 50, 0]);
  const draws = plain.frame.draws.map((draw) => ({
    ...draw,
    world: mat4.multiply(shift, draw.world),
    view: { ...draw.view, clipFromWorld: mat4.multiply(draw.view.clipFromWorld, mat4.inverse(shift)) },
  }));
  expect(pairFrames(plain, await written({ ...plain.frame, draws }))).toMatchObject({
    drawDifferences: [],
    space: 'screen',
  });
});

test('textures that were only cut to 16 bits are equal, and get our names', async () => {
  const recorded = await written(water.frame, { has16BitTextures: true });
  const { drawDifferences, named } = pairFrames(water, recorded);
  const texturesOf = ({ frame }, field) =>
    frame.draws.flatMap(({ stages }) => stages.map(({ texture }) => texture[field]));
  expect(texturesOf(recorded, 'hash')).not.toEqual(texturesOf(water, 'hash'));
  expect(drawDifferences).toEqual([]);
  expect(texturesOf(named, 'name')).toEqual(expect.arrayContaining(['C_FIELDS109.0', 'waves']));
});

test('the named frame draws the picture of the recording', async () => {
  const recorded = await sample('same-but-reordered');
  const { named } = pairFrames(plain, recorded);
  checkFrame(named.frame, 'the named frame');
  expect(measureLevels({ expected: await pictureOf(recorded), actual: await pictureOf(named) }).differing).toBe(0);
});
