import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { IDENTITY, mat4 } from '../../../../src/core/math.ts';
import { checkFrame } from '../../../../src/frame/check-frame.ts';
import { clearDraw } from '../../../../src/frame/clear.ts';
import { pairFrames } from '../../../../src/frame/diff/by-geometry/pair-frames.ts';
import { NO_FACTS } from '../../../../src/frame/dump.ts';
import { PLAIN_PIPELINE } from '../../../../src/frame/pipeline.ts';
import { UNKNOWN_TEXTURE } from '../../../../src/frame/recorded.ts';
import { createTexture, texelCount } from '../../../../src/frame/texture.ts';
import { projectedOnCpu } from '../../../generators/frame-recording.ts';

const drawDifferenceText = ({ object, text }) => (object === null ? text : `${object}: ${text}`);

/** From the origin along z, with a right angle of view. */
const VIEW = {
  name: 'world',
  clipFromWorld: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.001, 1, 0, 0, -0.5, 0],
  depthRange: [0.1, 0.99],
  clipPlane: null,
};
const SOLID = { ...PLAIN_PIPELINE, cull: 'counter-clockwise', depth: { compare: 'less-equal', write: true } };

function textureOf(name, change = (byte) => byte, side = 4) {
  const levelCount = Math.log2(side) + 1;
  const skipped = 4 * (texelCount(4, 4, 3) - texelCount(side, side, levelCount));
  const texels = Uint8Array.from({ length: 4 * texelCount(side, side, levelCount) }, (_, i) =>
    change(i % 4 === 3 ? 255 : 20 + (((i + skipped) * 37 + 11 * name.length) % 200), i),
  );
  return createTexture({ name, width: side, height: side, levelCount, texels });
}
const [BARK, GRASS] = ['bark', 'grass'].map((name) => textureOf(name));
const stageOf = (texture, rest) => ({ texture, filter: 'trilinear', address: 'repeat', ...rest });

/** A bulging square of side 4 that faces the camera, in `cells` × `cells` clockwise quads. */
function patch(object, at, { cells = 2, bulge = 0.5, color = [200, 150, 100, 255, 0, 0, 0, 128], ...rest } = {}) {
  const points = Array.from({ length: (cells + 1) ** 2 }, (_, i) => [
    (i % (cells + 1)) / cells,
    Math.floor(i / (cells + 1)) / cells,
  ]);
  const corners = Array.from({ length: cells ** 2 }, (_, i) => i + Math.floor(i / cells));
  return {
    ...{ target: 'main', pass: 'scene', view: VIEW, world: [...mat4.translation(at)] },
    label: { object, part: 'body', material: null, materialPhase: null, sortKey: null, firstIndex: 0 },
    positions: Float32Array.from(
      points.flatMap(([u, v]) => [4 * u - 2, 4 * v - 2, -bulge * (Math.sin(3 * u) + Math.sin(2 * v))]),
    ),
    uvs: Float32Array.from(points.flatMap(([u, v]) => [u, v, u, v])),
    colors: Uint8Array.from(points.flatMap(() => color)),
    indices: Uint16Array.from(corners.flatMap((i) => [i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2])),
    ...{ stages: [stageOf(BARK)], combiner: 'modulate', fogColor: [90, 90, 90], pipeline: SOLID, ...rest },
  };
}

const WALL = patch('wall', [-10, -10, 20], { stages: [stageOf(GRASS)] });
const HERE = [0, 0, 20];
const rock = (change) => patch('rock', HERE, change);
const withPipeline = (change, rest) => ({ pipeline: { ...SOLID, ...change }, ...rest });
const frameOf = (draws, rest) => ({
  width: 200,
  height: 200,
  clearColor: [0, 0, 0],
  colorFormat: 'rgb888',
  depthBits: 32,
  offscreen: null,
  draws,
  ...rest,
});
const described = (frame) => ({ frame, facts: NO_FACTS });
const unnamed = (draws) =>
  draws.map((draw, i) => ({ ...draw, label: { ...draw.label, object: draw.pass, part: `call ${i}` } }));
const linesOf = ({ drawDifferences }) =>
  drawDifferences.map((difference) => `${difference.kind} ${drawDifferenceText(difference)}`);
const reversed = ({ indices }) => indices.toReversed();

describe.each([
  ['in the world', (frame) => frame],
  ['on the screen', (frame) => projectedOnCpu(frame, { wScale: 3 })],
])('%s', (_, transform) => {
  const pair = (ours, theirs) =>
    pairFrames(described(frameOf([WALL, ...ours])), described(transform(frameOf(unnamed([WALL, ...theirs])))));
  const FAINT = [200, 150, 100, 128, 0, 0, 0, 128];
  const ALPHA_TEST = { compare: 'greater-equal', reference: 1 };
  const TWO = { stages: [stageOf(BARK), stageOf(GRASS)], combiner: 'lightmap' };

  test.each([
    ['blending at full opacity', {}, withPipeline({ blend: 'alpha', alphaTest: ALPHA_TEST })],
    ['factors that spell a named blend', withPipeline({ blend: 'multiply' }), withPipeline({ blend: ['dst', 'zero'] })],
    [
      'alpha tests that keep the same bytes',
      withPipeline({ alphaTest: ALPHA_TEST }, { color: FAINT }),
      withPipeline({ alphaTest: { compare: 'greater', reference: 0 } }, { color: FAINT }),
    ],
    [
      'a depth test that always passes',
      withPipeline({ depth: null }),
      withPipeline({ depth: { compare: 'always', write: false } }),
    ],
    ['specular light that is black or off', {}, withPipeline({ specular: false })],
    [
      'no fog, or fog off',
      { color: [9, 9, 9, 255, 0, 0, 0, 255] },
      withPipeline({ fog: false }, { color: [9, 9, 9, 255, 0, 0, 0, 0], fogColor: [0, 0, 0] }),
    ],
    [
      'an alpha that nothing reads',
      {},
      {
        color: FAINT,
        combiner: 'modulate-rgb',
        stages: [stageOf(textureOf('bark', (byte, i) => (i % 4 === 3 ? i : byte)))],
      },
    ],
    [
      'a white texture, or none',
      { stages: [stageOf(textureOf('white', () => 255))] },
      { stages: [], combiner: 'diffuse' },
    ],
    ["textures in each other's stage", TWO, { ...TWO, stages: TWO.stages.toReversed() }],
    ['a texture that was not recorded', {}, { stages: [stageOf(UNKNOWN_TEXTURE)] }],
    ['coordinates that differ by whole turns', {}, { uvs: rock().uvs.map((value) => value + 3) }],
    ['the other winding with the other cull', {}, withPipeline({ cull: 'clockwise' }, { indices: reversed(rock()) })],
    ['a level of rounding', {}, { color: [201, 149, 100, 255, 1, 0, 0, 127] }],
    [
      'quads that are cut along the other diagonal',
      { cells: 1, bulge: 0 },
      { cells: 1, bulge: 0, indices: Uint16Array.of(0, 2, 3, 0, 3, 1) },
    ],
    ['a flat surface in fewer triangles', { cells: 4, bulge: 0 }, { cells: 1, bulge: 0 }],
    ['a flat surface in more triangles', { cells: 1, bulge: 0 }, { cells: 4, bulge: 0 }],
  ])('no difference: %s', (_, ours, theirs) => expect(linesOf(pair([rock(ours)], [rock(theirs)]))).toEqual([]));

  test.each([
    [withPipeline({ blend: 'add' }), 'state rock: blend: add in the recording, opaque in ours'],
    [withPipeline({ depth: null }), 'state rock: depth test: off in the recording, less-equal in ours'],
    [
      withPipeline({ depth: { compare: 'less-equal', write: false } }),
      'state rock: depth write: off in the recording, on in ours',
    ],
    [withPipeline({ zBias: 2 }), 'state rock: depth bias: 2 in the recording, 0 in ours'],
    [withPipeline({ fog: false }), 'state rock: fog: off in the recording, on in ours'],
    [
      withPipeline({ alphaTest: { compare: 'greater', reference: 200 } }, { color: FAINT }),
      'state rock: alpha test: keeps 201 to 255 in the recording, off in ours',
    ],
    [{ fogColor: [0, 0, 0] }, 'state rock: fog colour: (0, 0, 0) in the recording, (90, 90, 90) in ours'],
    [
      { stages: [stageOf(BARK, { filter: 'no-mip' })] },
      'state rock: mip filter: none in the recording, linear in ours',
    ],
    [
      { stages: [stageOf(BARK, { addressV: 'clamp' })] },
      'state rock: texture address: clamp in the recording, repeat in ours',
    ],
    [
      { combiner: [{ color: ['add', 'texture0', 'diffuse'], alpha: ['select', 'diffuse'] }] },
      'state rock: the formula for colour: sat(diffuse + texture0) in the recording, diffuse·texture0 in ours',
    ],
    [{ stages: [stageOf(GRASS)] }, 'texture rock: the texels of bark differ'],
    [
      { stages: [stageOf(textureOf('bark', (byte, i) => byte + Number(i === 5)))] },
      'texture rock: the texels of bark differ',
    ],
    [
      { stages: [stageOf(textureOf('bark', (byte, i) => byte + Number(i === 64)))] },
      'texture rock: the mip levels of bark differ',
    ],
    [{ stages: [], combiner: 'diffuse' }, 'texture rock: textures: none in the recording, bark (4×4) in ours'],
    [{ uvs: rock().uvs.map((value) => value + 0.25) }, 'texture rock: texture coordinates differ by up to 0.25'],
    [
      { color: [240, 180, 120, 255, 0, 0, 0, 128] },
      'vertex-colour rock: vertex colours are 20% brighter in the recording, by up to 40 levels',
    ],
    [{ color: [100, 150, 200, 255, 0, 0, 0, 128] }, 'vertex-colour rock: vertex colours differ by up to 100 levels'],
    [
      { color: [200, 150, 100, 255, 0, 9, 0, 128] },
      "vertex-colour rock: the vertices' specular light differs by up to 9 levels",
    ],
    [
      { color: [200, 150, 100, 255, 0, 0, 0, 100] },
      "vertex-colour rock: the vertices' share of fog differs by up to 28 levels",
    ],
    [{ world: [...mat4.translation([3, 0, 24])] }, 'placement rock: moved 5 units, by (3, 0, 4), in the recording'],
    [
      { world: [...mat4.rotateZ(mat4.translation(HERE), Math.PI / 6)] },
      'placement rock: turned by 30° in the recording',
    ],
    [
      { world: [...mat4.uniformScale(mat4.translation(HERE), 1.5)] },
      expect.stringMatching(/^placement rock: .*scaled by 1.5 in/),
    ],
    [
      { indices: rock().indices.slice(6) },
      'missing rock: 2 of its 8 triangles in view are missing from the recording: body',
    ],
  ])('one difference: %#', (theirs, line) => expect(linesOf(pair([rock()], [rock(theirs)]))).toEqual([line]));

  test('what faces away or is out of view may be absent on either side', () => {
    const unseen = [patch('behind', [0, 0, -20]), patch('beside', [90, 0, 20]), rock({ indices: reversed(rock()) })];
    expect([linesOf(pair(unseen, [])), linesOf(pair([], unseen))]).toEqual([[], []]);
  });

  test('so may the back of a two-sided object, but not all of it', () => {
    const twoSided = withPipeline({ cull: 'none' });
    const [front, back] = [rock(twoSided), patch('rock', [0, 0, 23], { ...twoSided, indices: reversed(rock()) })];
    expect(linesOf(pair([front, back], [front]))).toEqual([]);
    expect(linesOf(pair([front, back], []))).toEqual(['missing rock: missing from the recording']);
  });

  test('a decal is not taken for the culled face that it lies on', () => {
    const culled = { indices: reversed(rock()) };
    const decal = rock(withPipeline({ cull: 'none' }, { ...culled, stages: [stageOf(GRASS)] }));
    expect(linesOf(pair([rock(culled)], [decal]))).toEqual([expect.stringMatching(/^extra only the recording/)]);
  });

  test('a decal that is drawn twice is not blamed on what it lies on', () => {
    const decal = patch('decal', HERE, withPipeline({ blend: 'add' }, { stages: [stageOf(GRASS)] }));
    for (const ours of [
      [rock(), decal],
      [decal, rock()],
    ])
      expect(linesOf(pair(ours, [...ours, decal]))).toEqual([expect.stringMatching(/^extra decal: .*once more/)]);
  });

  test('what turns about its own origin has not moved, wherever its centre lies', () => {
    const positions = rock().positions.map((value, at) => value + (at % 3 === 0 ? 3 : 0));
    const world = [...mat4.rotateZ(mat4.translation(HERE), Math.PI / 6)];
    expect(linesOf(pair([rock({ positions })], [rock({ positions, world })]))).toEqual([
      'placement rock: turned by 30° in the recording',
    ]);
  });

  test('layers on the same triangles find their own partners, in any order', () => {
    const overlay = rock(withPipeline({ blend: 'alpha' }, { stages: [stageOf(GRASS)], color: FAINT }));
    expect(linesOf(pair([rock(), overlay], [overlay, rock()]))).toEqual([]);
    expect(linesOf(pair([rock(), overlay], [overlay]))).toEqual([expect.stringMatching(/^missing rock: 8 of its 16/)]);
    expect(linesOf(pair([rock()], [overlay, rock()]))).toEqual([
      expect.stringMatching(/^extra rock: .*once more: 8 triangles/),
    ]);
  });

  test('a missing tree does not claim its neighbour that moved', () => {
    const ours = [patch('fir #1', [-8, 5, 20]), patch('fir #2', [0, 5, 20]), patch('fir #3', [8, 5, 20])];
    expect(linesOf(pair(ours, [patch('', [0, 6, 20]), ours[2]]))).toEqual([
      'placement fir #2: moved 1 unit, by (0, 1, 0), in the recording',
      'missing fir #1: missing from the recording',
    ]);
  });

  test('a part that moved alone is named, and an object of several parts moves as one', () => {
    const turret = (at) => ({
      ...patch('rock', at, { stages: [stageOf(GRASS)] }),
      label: { ...rock().label, part: 'turret' },
    });
    const ours = [rock(), turret([0, 5, 20])];
    expect(linesOf(pair(ours, [rock(), turret([1, 5, 20])]))).toEqual([
      'placement rock: turret is moved 1 unit, by (1, 0, 0), in the recording',
    ]);
    expect(linesOf(pair(ours, [patch('', [1, 0, 20]), turret([1, 5, 20])]))).toEqual([
      'placement rock: moved 1 unit, by (1, 0, 0), in the recording',
    ]);
  });

  test('an object that is cut by the edge of the view still has its differences', () => {
    const atEdge = (change) => patch('rock', [21, 0, 20], { cells: 1, ...change });
    expect(linesOf(pair([atEdge()], [atEdge(withPipeline({ blend: 'add' }))]))).toEqual([
      expect.stringMatching(/^state rock: blend/),
    ]);
  });

  test('what only they draw is extra, with its place on the screen', () => {
    expect(linesOf(pair([], [rock({ bulge: 0 })]))).toEqual([
      'extra only the recording draws 8 triangles within 20×20 at 90,90 (call 1), in its scene pass with bark (4×4)',
    ]);
  });

  test('a coarser model is one difference, gets its name and shows in the counts', () => {
    const pairing = pair([rock({ cells: 6 })], [rock({ cells: 2 })]);
    expect(linesOf(pairing)).toEqual([
      'missing rock: the recording draws 8 triangles where we draw 72, as at another level of detail',
    ]);
    expect(pairing.named.frame.draws.map(({ label }) => label.object)).toEqual(['wall', 'rock']);
    expect(pairing.observations.objects).toEqual([
      { object: 'wall', triangles: { ours: 8, theirs: 8 } },
      { object: 'rock', triangles: { ours: 72, theirs: 8 } },
    ]);
  });

  test('a texture without its largest level is told for that', () => {
    const pairing = pair([rock()], [rock({ stages: [stageOf(textureOf('bark', undefined, 2))] })]);
    expect(linesOf(pairing)).toEqual([
      expect.stringMatching(/^texture rock: .*2×2 in the recording, 4×4 in ours.*largest level/),
    ]);
    expect(pairing.observations.textures).toEqual([
      { name: 'bark', width: 4, height: 4, levelCount: 3, skippedLevels: 1 },
      { name: 'grass', width: 4, height: 4, levelCount: 3, skippedLevels: 0 },
    ]);
  });
});

const pairDraws = (ours, theirs) => pairFrames(described(frameOf(ours)), described(frameOf(theirs)));

test('a cull that drops what we draw is a difference of state', () => {
  expect(linesOf(pairDraws([rock()], [rock(withPipeline({ cull: 'clockwise' }))]))).toEqual([
    'state rock: culling: the recording drops faces that we draw',
  ]);
});

test('16 bits excuse one step, and no more', () => {
  const cut = (loss) => textureOf('bark', (byte, i) => (i % 4 === 3 ? byte : 17 * ((byte >> 4) - loss)));
  const linesWith = (texture) => linesOf(pairDraws([rock()], [rock({ stages: [stageOf(texture)] })]));
  expect([linesWith(cut(0)), linesWith(cut(1))]).toEqual([[], ['texture rock: the texels of bark differ']]);
});

test('a sprite is paired on the screen, and a HUD and a clear are no difference', () => {
  const sprite = (pass, x, stages = [stageOf(BARK)]) => ({
    ...patch('sun', [0, 0, 0], { pass, cells: 1, stages, pipeline: PLAIN_PIPELINE }),
    positions: Float32Array.from([0, 1, 2, 3].flatMap((i) => [x + 10 * (i & 1), 10 * (i >> 1), 0])),
    inverseW: new Float32Array(4).fill(1),
  });
  const clear = clearDraw({ target: 'main', pass: 'scene', rect: [0, 0, 9, 9], depth: 1 });
  const pairing = pairDraws(
    [sprite('sun', 20)],
    [clear, ...unnamed([sprite('hud', 23), sprite('hud', 50, [stageOf(GRASS)])])],
  );
  expect(linesOf(pairing)).toEqual(['placement sun: moved 3 pixels, by (3, 0), in the recording']);
  expect(pairing.hud).toEqual([{ pass: 'hud', part: 'call 1', rect: [50, 0, 10, 10] }]);
});

test('what differs in both targets is told once, and what belongs to no object has none', () => {
  const both = (change, offscreenChange) => [
    rock({ ...change, ...offscreenChange, target: 'offscreen' }),
    rock(change),
  ];
  const offscreen = (side) => ({ offscreen: { width: side, height: side, colorFormat: 'rgb565' } });
  const camera = { eye: [0, 0, 0], forward: [0, 0, 1], right: [1, 0, 0], up: [0, 1, 0], near: 1, far: 9, fov: 1 };
  const theirs = frameOf(both(withPipeline({ zBias: 1 }), { fogColor: [0, 0, 0] }), {
    ...offscreen(32),
    depthBits: 16,
  });
  const pairing = pairFrames(
    { frame: frameOf(both(), offscreen(64)), facts: { ...NO_FACTS, camera } },
    { frame: theirs, facts: { ...NO_FACTS, camera: { ...camera, eye: [0, 2, 0] } } },
  );
  expect(linesOf(pairing)).toEqual([
    'state depth: 16 bits in the recording, 24 bits or more in ours',
    'state the offscreen target: 32×32 in the recording, 64×64 in ours',
    'state rock: depth bias: 1 in the recording, 0 in ours',
    expect.stringMatching(/^state rock: fog colour.*\(in the offscreen target\)$/),
    "placement the recording's camera stands (0, 2, 0) from ours",
  ]);
});

test('one object that happens to lie where its twin was does not set the scale of the rest', () => {
  const ours = [
    patch('far', [0, 0, 40], { bulge: 0 }),
    ...[...Array(30).keys()].map((i) => patch(`fir #${i}`, [i - 15, 9 + 6 * (i % 2), 20 + i])),
  ];
  const twin = { ...ours[0], world: [...mat4.uniformScale(mat4.translation([0, 0, 20]), 0.5)] };
  const lifted = ours.slice(1).map((draw) => ({ ...draw, world: draw.world.with(13, draw.world[13] + 0.75) }));
  expect(linesOf(pairDraws(ours, [twin, ...lifted]))).toContain(
    'placement fir #9: moved 0.75 units, by (0, 0.75, 0), in the recording',
  );
});

test('frames without draws are equal', () => expect(pairDraws([], [])).toMatchObject({ drawDifferences: [], hud: [] }));

test('any order, first corner and grouping of triangles in world space gives each its own name', () => {
  const ours = [0, 1, 2].map((i) => patch(`fir #${i}`, [5 * i - 5, 0, 20]));
  const triangles = ours.flatMap((draw) =>
    Array.from({ length: 8 }, (_, i) => ({ draw, corners: [...draw.indices.subarray(3 * i, 3 * i + 3)] })),
  );
  const merged = (some, turn) => {
    const vertices = some.flatMap(({ draw, corners }) => corners.map((_, k) => [draw, corners[(k + turn) % 3]]));
    const gather = (name, stride) =>
      vertices.flatMap(([draw, i]) => [...draw[name].subarray(stride * i, stride * (i + 1))]);
    const positions = gather('positions', 3).map(
      (value, i) => value + vertices[Math.floor(i / 3)][0].world[12 + (i % 3)],
    );
    return rock({
      ...{ world: IDENTITY, positions: Float32Array.from(positions), indices: Uint16Array.from(vertices.keys()) },
      ...{ uvs: Float32Array.from(gather('uvs', 4)), colors: Uint8Array.from(gather('colors', 8)) },
    });
  };
  fc.assert(
    fc.property(
      fc.shuffledSubarray(triangles, { minLength: 24 }),
      fc.integer({ min: 1, max: 23 }),
      fc.nat(2),
      (all, cut, turn) => {
        const { drawDifferences, named } = pairDraws(
          ours,
          unnamed([merged(all.slice(0, cut), turn), merged(all.slice(cut), 0)]),
        );
        checkFrame(named.frame, 'the named frame');
        const owners = named.frame.draws.flatMap(({ label, indices }) => Array(indices.length / 3).fill(label.object));
        const xsOf = ({ positions, indices }) => Array.from(indices, (i) => positions[3 * i]);
        expect([drawDifferences, owners]).toEqual([[], all.map(({ draw }) => draw.label.object)]);
        expect(named.frame.draws.flatMap(xsOf)).toEqual(
          [merged(all.slice(0, cut), turn), merged(all.slice(cut), 0)].flatMap(xsOf),
        );
      },
    ),
  );
});
