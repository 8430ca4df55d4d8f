import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { demoFiles } from '../../../src/demo/game.ts';
import { writeDat } from '../../../src/demo/writers/dat.ts';
import { mat0Entry } from '../../../src/demo/writers/mat0.ts';
import { writeNres } from '../../../src/demo/writers/nres.ts';
import { writeSke } from '../../../src/demo/writers/ske.ts';
import { writeWear } from '../../../src/demo/writers/small-formats.ts';
import { writeTexm } from '../../../src/demo/writers/texm.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { refuseOddity } from '../../../src/game/formats/byte-reader.ts';
import { parseSke } from '../../../src/game/formats/ske.ts';
import { memoryFolder } from '../../../src/game/mission/game-folder.ts';
import { loadMission, loadMissionWithProblems } from '../../../src/game/mission/mission.ts';
import { Entries, Files } from '../../../src/game/mission/resources.ts';
import { cutBy, cutTo, longerBy, removed, withDamage } from '../../support/damage.ts';
import { captureAt, frameOf, panel, square, sunnyDay, TINY_MISSION, tinyFiles } from '../../support/tiny-game.ts';
import { patched, u32 } from '../formats/bytes.ts';

const texture = { width: 1, height: 1, rgba: [9, 8, 7, 255] };
const house = {
  class: 'FORT',
  nodes: [{ name: 'wall', batches: [panel({ lightmap: 0, lightmapUvs: Array(8).fill(0) })] }],
  plan: { inner: square(5), outer: square(10) },
  points: [{}, {}, {}],
  control: { onLoad: [{ action: 4, args: [0, 1, 2], effect: 'fx' }] },
};
const SOUND = withDamage(
  tinyFiles({
    models: { house },
    objects: [{ model: 'house', position: [170, 120, 0] }],
    materials: { PLAIN: { phases: [{ texture: 'T.0' }] }, SPARK: { category: 2 } },
    textures: { 'T.0': texture },
    effects: {
      fx: {
        commands: [
          { kind: 'sprite', material: 'SPARK' },
          { kind: 'sound', sound: 'beep.wav' },
        ],
      },
    },
    sky: sunnyDay(),
  }).set('lightmap.lib', () => writeNres([{ name: 'L.0', type: 'Texm', data: writeTexm(texture) }])),
  ['static.rlb', 'house.wea'],
  () => writeWear(['PLAIN'], ['L.0']),
);
const DAT = 'UNITS/0/house.dat';
const MESH = ['static.rlb', 'house.msh'];

const load = (files, path = TINY_MISSION) => loadMission(memoryFolder(files), path);
const drawsOf = (mission, eye = [170, 100, 3]) => dumpOf(frameOf(mission, captureAt(eye)), null).draws;
const houseDraws = (mission) => drawsOf(mission).filter(({ source }) => source.object === 'house #0');
const withoutNames = (draws) => draws.map(({ source, ...draw }) => draw);
const sound = load(SOUND);

test('the sound game has no warning, and shows its wall and its effect', () => {
  expect([sound.warnings, houseDraws(sound).map(({ combiner }) => combiner)]).toEqual([[], ['lightmap', 'modulate']]);
});

describe('read: the picture is that of the sound game', () => {
  const withLineFeeds = (bytes) =>
    Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  const block = { keys: [[0, 100]] };
  const manyBlocks = () => mat0Entry('PLAIN', { phases: [{ texture: 'T.0' }], blocks: Array(23).fill(block) }).data;
  test.each([
    ['a root node with a translation', [...MESH, 8], (keys) => patched(keys, 0, u32(0x40a00000, 0x40c00000)), null],
    ['WEAR lines that end in LF and not CR LF', ['static.rlb', 'house.wea'], withLineFeeds, null],
    ['garbage after the NUL of a name', DAT, (bytes) => patched(bytes, 8 + 32 + 20, [1, 2, 3]), null],
    ['a name with no NUL', [...MESH, 9], () => Buffer.alloc(32, 'w'), null],
    ['garbage bits in descriptors', [...MESH, 7], (bytes) => patched(bytes, 14, [0xff, 0xff]), null],
    ['23 animation blocks', ['Material.lib', 'PLAIN'], manyBlocks, null],
    ['too few node names', [...MESH, 9], cutTo(0), null],
    ['too many node names', [...MESH, 9], longerBy(64), null],
    ['a node name cut short', [...MESH, 9], cutBy(5), null],
    ['bytes after a .cpt', ['static.rlb', 'house.cpt'], longerBy(3), 'surplus_bytes_ignored'],
    ['bytes after a .bas', ['static.rlb', 'house.bas'], longerBy(3), 'surplus_bytes_ignored'],
    ['bytes after a MAT0', ['Material.lib', 'PLAIN'], longerBy(3), 'surplus_bytes_ignored'],
    ['bytes after a Texm', ['Textures.lib', 'T.0'], longerBy(3), 'surplus_bytes_ignored'],
    ['bytes after a lightmap', ['lightmap.lib', 'L.0'], longerBy(9), 'surplus_bytes_ignored'],
    ['descriptors cut short', [...MESH, 7], cutBy(1), 'msh_collision_skipped'],
    ['ragged descriptors', [...MESH, 7], longerBy(1), 'msh_collision_skipped'],
    ['fewer descriptors than a slot needs', [...MESH, 7], cutBy(16), 'msh_collision_skipped'],
  ])('%s', (_, place, change, counter) => {
    const mission = load(withDamage(SOUND, place, change));
    expect(withoutNames(drawsOf(mission))).toEqual(withoutNames(drawsOf(sound)));
    expect(mission.coverage).toEqual({ ...sound.coverage, ...(counter && { [counter]: 1 }) });
    expect(mission.warnings).toEqual(counter ? [expect.stringContaining(`${place[0]} entry ${place[1]}`)] : []);
  });

  test('a node without a whole name record has no name', () => {
    expect(houseDraws(load(withDamage(SOUND, [...MESH, 9], cutBy(5))))[0].source.part).toBe('node 0 batch 0');
  });

  test('sky keys of versions 1 and 2 stand among the others', () => {
    const look = { light: 0xff0f64c8, lightingFloor: 0xff010203, references: ['a'] };
    const keys = [1, 2, 3].map((version) => ({ time: `0${version}:00`, version, ...look }));
    const read = parseSke(writeSke({ tracks: [{ keys }] }), 'sky.ske').tracks[0].keys;
    expect(read.map(({ values, references }) => [values.lightingFloor, references])).toEqual([
      [[5, 30, 60, 0], []],
      [[1, 2, 3, 255], []],
      [[1, 2, 3, 255], ['a']],
    ]);
    expect(read[0].values.counterLight).toEqual([5, 30, 60, 0]);
    const bytesOf = (version) => writeSke({ tracks: [{ keys: [{ time: '01:00', version }] }] }).length - (296 - 172);
    expect([1, 2, 3].map(bytesOf)).toEqual([160, 168, 172]);
  });
});

describe('skip: a warning, a counter, and all the rest', () => {
  const withStrayPart = () =>
    writeDat({ prototype: 'house', children: [{ prototype: 'gone', attach: 0 }] }, 0x80000000);
  const [whole, wallAlone, plainWall, nothing] = [['lightmap', 'modulate'], ['lightmap'], ['modulate', 'modulate'], []];
  test.each([
    ['an empty sound', ['sounds.lib', 'beep.wav'], cutTo(0), 'sound_length_unknown', whole],
    ['a missing sound', ['sounds.lib', 'beep.wav'], removed, 'sound_length_unknown', whole],
    ['no sounds.lib', 'sounds.lib', removed, 'sound_length_unknown', whole],
    ['a part that names no prototype', DAT, withStrayPart, 'object_part_skipped', whole],
    ['a missing .dat', DAT, removed, 'object_part_skipped', nothing],
    ['a .dat of 8 bytes', DAT, cutTo(8), 'object_part_skipped', nothing],
    ['a .dat of 0 bytes', DAT, cutTo(0), 'object_part_skipped', nothing],
    ['no lightmap.lib', 'lightmap.lib', removed, 'lightmap_missing', plainWall],
    ['a missing lightmap', ['lightmap.lib', 'L.0'], removed, 'lightmap_missing', plainWall],
    ['a missing material', ['Material.lib', 'PLAIN'], removed, 'material_missing', whole],
    ["an effect's missing material", ['Material.lib', 'SPARK'], removed, 'material_missing', wallAlone],
    ['a missing texture', ['Textures.lib', 'T.0'], removed, 'texture_missing', whole],
    ['no sky.ske', 'MISSIONS/Tiny/sky.ske', removed, 'sky_missing', whole],
    ['no sky.wea', 'MISSIONS/Tiny/sky.wea', removed, 'sky_missing', whole],
    ['a .cpt cut short', ['static.rlb', 'house.cpt'], cutBy(1), 'control_fx_unsupported', wallAlone],
    ['a .bas cut short', ['static.rlb', 'house.bas'], cutBy(1), 'foundation_cut_skipped', whole],
    ['a .ctl that fits neither layout', ['static.rlb', 'house.ctl'], cutBy(1), 'control_unreadable', wallAlone],
    ['a missing .ctl', ['static.rlb', 'house.ctl'], removed, 'control_unreadable', wallAlone],
    ['an effect that does not parse', ['effects.rlb', 'fx'], cutBy(1), 'control_fx_invalid_documents', wallAlone],
  ])('%s', (_, place, change, counter, combiners) => {
    const files = withDamage(SOUND, place, change);
    const mission = load(files);
    expect(loadMissionWithProblems(memoryFolder(files), TINY_MISSION).problems).toMatchObject([{ counter }]);
    expect([mission.warnings.length, mission.coverage[counter] > 0]).toEqual([1, true]);
    expect(houseDraws(mission).map(({ combiner }) => combiner)).toEqual(combiners);
    expect(drawsOf(mission).some(({ source }) => source.object === 'terrain')).toBe(true);
  });

  test('without its .bas a building cuts no ground', () => {
    const uncut = load(withDamage(SOUND, ['static.rlb', 'house.bas'], cutBy(1)));
    expect([sound, uncut].map(({ terrain }) => terrain.foundations.length)).toEqual([1, 0]);
  });
});

describe('refuse: the picture would be wrong', () => {
  const MAP = ['Land.msh', 'Land1.wea', 'Land2.wea'].map((name) => `DATA/MAPS/Tiny/${name}`);
  const needed = ['MISSIONS/Tiny/data.tma', ...MAP, 'objects.rlb', 'Material.lib', 'Textures.lib', 'static.rlb'];

  test.each(needed)('%s missing', (path) => {
    expect(() => load(withDamage(SOUND, path, removed))).toThrow(new RegExp(`^${path}: no such file`, 'i'));
  });

  test.each(
    [
      ...needed.map((path) => [path]),
      [DAT],
      ['MISSIONS/Tiny/sky.ske'],
      ['lightmap.lib'],
      MESH,
      ['static.rlb', 'house.wea'],
      ['Material.lib', 'PLAIN'],
      ['Textures.lib', 'T.0'],
      ['lightmap.lib', 'L.0'],
      ['objects.rlb', 'house'],
    ].map((place) => [place.join(' entry '), place]),
  )('%s cut short', (where, place) => {
    const anEighth = (bytes) => bytes.subarray(0, (bytes.length >> 3) - 1);
    expect(() => load(withDamage(SOUND, place, anEighth))).toThrow(new RegExp(`^${where} at offset \\d+: `));
  });
});

test('whichever entry of the built-in game is damaged, it is read, skipped with a warning, or refused by name', () => {
  const path = 'missions/fparkandemo.02/data.tma';
  const files = new Map(
    [...demoFiles()].map(([name, produce]) => [name, produce()]).map(([name, bytes]) => [name, () => bytes]),
  );
  const clean = load(files, path);
  const eye = [...clean.objects[0].source.record.position].map((value, axis) => value + [0, -60, 20][axis]);
  const cleanDraws = drawsOf(clean, eye);
  const KINDS = [
    [/\.tma$/, Files.mission],
    [/land\.msh$/, Files.land],
    [/\.wea$/, Files.landMaterials],
    [/\.dat$/, Files.assembly],
    [/\.ske$/, Files.skySchedule],
    [/^objects/, Entries.prototype],
    [/^material/, Entries.material],
    [/^(textures|lightmap)/, Entries.texture],
    [/^effects/, Entries.effect],
    [/^sounds/, Entries.soundSeconds],
    [/\.msh$/, Entries.mesh],
    [/\.ctl$/, Entries.control],
    [/\.cpt$/, Entries.controlPoints],
    [/\.bas$/, Entries.groundPlan],
  ];
  const kindOf = (key) => KINDS.find(([pattern]) => pattern.test(key))[1];
  // By kind first, or nearly every victim would be a material.
  const byKind = KINDS.map(([, kind]) => Object.keys(clean.files).filter((key) => kindOf(key) === kind));
  const victims = fc.oneof(...byKind.filter((keys) => keys.length > 0).map((keys) => fc.constantFrom(...keys)));
  const place = fc.noBias(fc.nat());
  const changes = fc.oneof(
    fc.constant(removed),
    fc.integer({ min: 1, max: 40 }).map(longerBy),
    place.map((at) => (bytes) => bytes.subarray(0, at % bytes.length)),
    place.map((at) => (bytes) => patched(bytes, (4 * at) % Math.min(64, bytes.length & ~3), u32(0xffffff00))),
  );
  const outcomes = new Set();

  const check = (key, change) => {
    const victim = key.split(/(?<=\.lib|\.rlb)\//);
    let isWhole = false;
    let isOnlyLonger = false;
    const damaged = withDamage(files, victim, (bytes, entry) => {
      const changed = change(bytes);
      isOnlyLonger = changed?.length > bytes.length;
      try {
        isWhole = changed !== undefined && kindOf(key).parse(changed, key, refuseOddity, entry) !== undefined;
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
      return changed;
    });
    const { mission, problems } = loadMissionWithProblems(memoryFolder(damaged), path);
    // A record that still parses is only another record, which a mod may well be.
    if (isWhole) return;
    const own = problems.filter(({ file, entry }) => (entry ? `${file}/${entry}` : file).toLowerCase() === key);
    expect(own.length).toBeGreaterThan(0);
    const [{ counter, message, offset }] = own;
    expect(message.toLowerCase()).toContain(victim.at(-1));
    expect(offset === null).toBe(change === removed);
    if (counter === null) {
      outcomes.add('refuse');
      expect(() => load(damaged, path)).toThrow(InputError);
      return;
    }
    expect(mission.coverage[counter]).toBeGreaterThan(clean.coverage[counter] ?? 0);
    outcomes.add(counter === 'surplus_bytes_ignored' ? 'read' : 'skip');
    const draws = drawsOf(mission, eye);
    if (isOnlyLonger && counter === 'surplus_bytes_ignored') expect(draws).toEqual(cleanDraws);
  };
  fc.assert(fc.property(victims, changes, check), { numRuns: Math.ceil(0.6 * fc.readConfigureGlobal().numRuns) });
  expect([...outcomes].sort()).toEqual(['read', 'refuse', 'skip']);
});
