import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { diskFolder, memoryFolder } from '../../../src/game/mission/game-folder.ts';
import { pageTransform } from '../../../src/game/mission/materials.ts';
import { loadMission } from '../../../src/game/mission/mission.ts';
import { findMission, listMissions, normalizeMissionPath } from '../../../src/game/mission/mission-paths.ts';
import { stillSample } from '../../../src/game/sample/frame-loop.ts';
import { INSTALL, installCapture, readJson } from '../../support/cli.ts';
import { expectClose } from '../../support/close.ts';
import {
  captureAt,
  drawsOf,
  frameOf,
  panel,
  TINY_MISSION,
  tinyFiles,
  tinyMission,
  warningsBesideSky,
} from '../../support/tiny-game.ts';

const AUTODEMO = 'missions/autodemo.00/data.tma';
const model = (rest) => ({ nodes: [{ batches: [panel()] }], ...rest });

test('the sample install loads with its counts', () => {
  const { counts, warnings } = loadMission(diskFolder(INSTALL), AUTODEMO);
  const expected = readJson(installCapture('expected.json')).counts;
  expect(warnings).toEqual([expect.stringContaining('never_shipped.wav')]);
  expect(counts).toMatchObject({
    objects: expected.objects,
    objectsByKind: expected.objects_by_kind,
    components: expected.components,
    drawnComponents: expected.drawn_components,
    objectFaces: expected.object_faces,
    terrainVertices: expected.terrain_vertices,
    terrainFacesByLevel: expected.terrain_faces_by_level,
  });
});

test('of an archive only the directory and the entries in use are read', () => {
  const texture = (side) => ({ width: side, height: side, rgba: new Uint8Array(4 * side * side) });
  const folder = memoryFolder(
    tinyFiles({
      materials: { PLAIN: { phases: [{ texture: 'USED.0' }] } },
      textures: { 'UNUSED.0': texture(256), 'USED.0': texture(8) },
    }),
  );
  let bytesRead = 0;
  const open = (path) => {
    const source = folder.open(path);
    const read = (offset, length) => {
      if (path[0] === 'Textures.lib') bytesRead += length;
      return source.read(offset, length);
    };
    return source && { ...source, read };
  };
  loadMission({ ...folder, open }, TINY_MISSION);
  expect(bytesRead).toBe(16 + 2 * 64 + 32 + 4 * 8 * 8);
});

test.each([
  'missions\\autodemo.00\\',
  'MISSIONS/Autodemo.00/data.tma',
  'C:\\Games\\Parkan\\MISSIONS\\\\AUTODEMO.00\\DATA.TMA',
  '.\\missions\\autodemo.00\\Mistips.mis',
  'missions\\autodemo.00\\data',
  'Autodemo.00',
  '1',
])('the mission path %s is found', (path) => expect(findMission(diskFolder(INSTALL), path)).toBe(AUTODEMO));

test('a mission path with .. is refused, and a missing mission lists those there are', () => {
  expect(() => normalizeMissionPath('missions/../x')).toThrow(/must not contain/);
  expect(() => findMission(diskFolder(INSTALL), 'missions/single.01')).toThrow(
    /no mission "missions\/single.01".*\n {2}1 {2}MISSIONS\/Autodemo.00\/data.tma/,
  );
});

test('missions are found at any depth, in an order that ignores letter case', () => {
  const paths = ['Missions/a.01/DATA.TMA', 'Missions/B.01/data.tma', 'Missions/Campaign/C.00/Mission.01/data.tma'];
  expect(
    listMissions(memoryFolder(new Map([...paths.toReversed(), 'Missions/SCRIPTS/x.var'].map((path) => [path, null])))),
  ).toEqual(paths);
});

test('a page is x, y, width and height over the size of level 0', () => {
  const texm = { width: 256, height: 256, pages: [{ x: 64, width: 64, y: 0, height: 128 }] };
  expect([0, -1, 5].map((page) => pageTransform(texm, page))).toEqual([
    [0.25, 0, 0.25, 0.5],
    [0, 0, 1, 1],
    [0, 0, 1, 1],
  ]);
});

test('the textures of a bump-capable material load opaque', () => {
  const textures = { 'T.0': { width: 1, height: 1, rgba: [1, 2, 3, 4] } };
  const alphaWith = (bumpCapable) =>
    tinyMission({ textures, materials: { PLAIN: { bumpCapable, phases: [{ texture: 'T.0' }] } } }).materials.get(
      'plain',
    ).phases[0].texture.texels[3];
  expect([alphaWith(false), alphaWith(true)]).toEqual([4, 255]);
});

test.each([
  ['material_missing', { models: { m: model({ wear: ['NOWHERE'] }) } }, /no entry "NOWHERE"/],
  ['material_missing', { models: { m: { nodes: [{ batches: [panel({ material: 9 })] }] } } }, /row 9/],
  ['texture_missing', { models: { m: model() }, materials: { PLAIN: { phases: [{ texture: 'GONE.0' }] } } }, /GONE.0/],
  [
    'lightmap_missing',
    { models: { m: { nodes: [{ batches: [panel({ lightmap: 0, lightmapUvs: Array(8).fill(0) })] }] } } },
    /lightmap row 0/,
  ],
  ['object_part_skipped', { models: {} }, /m #0.*objects.rlb has no entry/],
  ['control_unreadable', { models: { m: model({ controlBytes: new Uint8Array(30) }) } }, /m.ctl at offset/],
  [
    'non_finite_geometry_skipped',
    { models: { m: { nodes: [{ batches: [panel({ y: Number.NaN })] }] } } },
    /not finite/,
  ],
])('%s is counted and warned of, and the mission still loads (%#)', (counter, game, warning) => {
  const { coverage, warnings } = tinyMission({ ...game, objects: [{ model: 'm' }] });
  expect(coverage[counter]).toBe(1);
  expect(warnings.join()).toMatch(warning);
});

test('a part on a bad socket is skipped with all that it carries', () => {
  const models = {
    body: model({ class: 'BTLU' }),
    gun: { class: 'EXTO', nodes: [{}, { parent: 0, batches: [panel()] }] },
  };
  const parts = [
    { prototype: 'gun', attach: 5, children: [{ prototype: 'gun', attach: 0 }] },
    { prototype: 'gun', attach: 0 },
  ];
  const { counts, warnings } = tinyMission({ models, objects: [{ model: 'body', parts }] });
  expect([counts.components, counts.drawnComponents, warningsBesideSky(warnings).length]).toEqual([4, 2, 1]);
});

test('a unit inside a building stands on its path vertex, unturned', () => {
  const models = {
    hall: model({ class: 'FORT', waypoints: [{ position: [1, 2, 3], node: 0 }] }),
    hero: model({ class: 'BTLU' }),
  };
  const hall = { model: 'hall', id: 0x80000007, position: [100, 100, 0], angles: [0, 0, Math.PI / 2] };
  const { placement } = tinyMission({
    models,
    objects: [{ model: 'hero', angles: [0, 0, 1], host: { id: 0x80000007, vertex: 0 } }, hall],
  }).objects[0];
  expectClose(placement, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 98, 101, 3, 1], 1e-4);
});

test('an object at a place that is not finite is counted and never drawn', () => {
  const described = frameOf(
    tinyMission({ models: { m: model() }, objects: [{ model: 'm', position: [Number.NaN, 0, 0] }] }),
    captureAt([0, -9, 0]),
  );
  expect([drawsOf(described, 'm'), described.facts.coverage.non_finite_geometry_skipped]).toEqual([[], 1]);
});

test('a damaged file that the picture needs refuses the mission, naming file and offset', () => {
  const files = tinyFiles();
  files.set('Material.lib', () => tinyFiles().get('Material.lib')().subarray(0, 100));
  expect(() => loadMission(memoryFolder(files), TINY_MISSION)).toThrow(/^Material.lib at offset 12/);
});

test('a mutated install is refused with a message, or gives a frame of finite numbers', () => {
  const disk = diskFolder(INSTALL);
  const touched = Object.keys(loadMission(disk, AUTODEMO).files).map((name) => name.replace(/(\.lib|\.rlb)\/.*/, '$1'));
  const word = fc.oneof(
    fc.constantFrom(0, 1, 0xffff, 0x7f7fffff, 0xff7fffff, 0x7fc00000, 0x7f800000, 0xffffffff, 0x80000000),
    fc.nat(0xffffffff),
  );
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), word), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...new Set(touched)), edits, (victim, changes) => {
      const open = (path) => {
        const source = disk.open(path);
        if (path.join('/').toLowerCase() !== victim) return source;
        const bytes = Buffer.from(source.read(0, source.size));
        for (const [place, value] of changes) bytes.writeUInt32LE(value, 4 * (place % (bytes.length >> 2)));
        return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
      };
      try {
        const mission = loadMission({ ...disk, open }, AUTODEMO);
        const { frame, facts } = buildFrame(mission, stillSample(mission, { capture: captureAt([200, 20, 40]) }, {}));
        expect(
          frame.draws.every(({ positions, uvs, world }) =>
            [positions, uvs, world].every((list) => list.every(Number.isFinite)),
          ),
        ).toBe(true);
        JSON.stringify(facts, (_, value) =>
          typeof value === 'number' && !Number.isFinite(value) ? expect.unreachable() : value,
        );
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
  );
});
