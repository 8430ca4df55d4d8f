import { writeBas } from '../../src/demo/writers/bas.ts';
import { writeCpt } from '../../src/demo/writers/cpt.ts';
import { writeCtl } from '../../src/demo/writers/ctl.ts';
import { AssemblyType, writeDat, writePrototype } from '../../src/demo/writers/dat.ts';
import { writeFxid } from '../../src/demo/writers/fxid.ts';
import { writeLand } from '../../src/demo/writers/land.ts';
import { mat0Entry } from '../../src/demo/writers/mat0.ts';
import { writeMsh } from '../../src/demo/writers/msh.ts';
import { writeNres } from '../../src/demo/writers/nres.ts';
import { writeSke } from '../../src/demo/writers/ske.ts';
import { writeSwav } from '../../src/demo/writers/swav.ts';
import { writeTexm } from '../../src/demo/writers/texm.ts';
import { writeTma } from '../../src/demo/writers/tma.ts';
import { writeWear } from '../../src/demo/writers/wear.ts';
import { flightCamera } from '../../src/game/camera/free-flight.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { stillSample } from '../../src/game/sample/frame-loop.ts';

export const TINY_MISSION = 'missions/tiny/data.tma';

/** A square map of `cells`² cells, two faces each, at the height that `heightAt` gives. */
export function gridLand({ side = 400, cells = 4, heightAt = () => 0, withCoarse = false } = {}) {
  const positions = [];
  for (let x = 0; x <= cells; x++) {
    for (let y = 0; y <= cells; y++)
      positions.push((x * side) / cells, (y * side) / cells, heightAt((x * side) / cells, (y * side) / cells));
  }
  const facesOf = (cell) => {
    const corner = cell + Math.floor(cell / cells);
    const [a, b, c, d] = [corner, corner + cells + 1, corner + cells + 2, corner + 1];
    return [{ vertices: [a, b, c] }, { vertices: [a, c, d] }];
  };
  const list = Array.from({ length: cells * cells }, (_, cell) => ({
    fine: facesOf(cell),
    coarse: withCoarse ? facesOf(cell) : undefined,
  }));
  return { positions, cells: list, cellsAlongX: cells };
}

/** A square in the plane y = `y`, facing −Y. */
export function panel({ y = 0, half = 1, ...rest } = {}) {
  const positions = [-half, y, -half, half, y, -half, half, y, half, -half, y, half];
  return { positions, indices: [0, 1, 2, 0, 2, 3], uvs: [0, 1, 1, 1, 1, 0, 0, 0], ...rest };
}

export const square = (half) => [
  [-half, -half, 0],
  [half, -half, 0],
  [half, half, 0],
  [-half, half, 0],
];

/**
 * The files of a one-mission game. `models` maps a name to `{ nodes, class, wear, control, points, plan }`; an object's
 * `model` names one, and `parts` hangs others on it.
 */
export function tinyFiles({
  land = gridLand(),
  models = {},
  objects = [],
  materials = {},
  textures = {},
  effects = {},
  sky,
  skyRows,
} = {}) {
  const named = (record, entryOf) => Object.entries(record).map(([name, value]) => entryOf(name, value));
  const resources = named(models, (name, model) =>
    [
      { name: `${name}.msh`, type: 'MESH', data: writeMsh(model) },
      { name: `${name}.wea`, type: 'WEAR', data: writeWear(model.wear ?? ['PLAIN']) },
      { name: `${name}.ctl`, type: 'CTLD', data: model.controlBytes ?? writeCtl(model.control) },
      { name: `${name}.cpt`, type: 'CTPT', data: writeCpt(model.points ?? []) },
      model.plan && { name: `${name}.bas`, type: 'BASE', data: writeBas([model.plan.inner], [model.plan.outer]) },
    ].filter(Boolean),
  );
  const prototypes = named(models, (name, model) => ({ name, type: model.class ?? 'STAT' })).map((entry, i) => ({
    ...entry,
    data: writePrototype(resources[i].map(({ name }) => ({ archive: 'static.rlb', name }))),
  }));

  const files = new Map();
  const placed = objects.map(({ model, parts, ...object }, index) => {
    const kind = { FORT: 0, BTLU: 1 }[models[model]?.class] ?? 3;
    if (kind === 3) return { kind, source: model, ...object };
    const source = `UNITS/${index}/${model}.dat`;
    files.set(
      source,
      writeDat({ prototype: model, children: parts }, kind === 0 ? AssemblyType.Building : AssemblyType.Robot),
    );
    return { kind, source, ...object };
  });
  const texm = (name, texture) => ({ name, type: 'Texm', data: writeTexm(texture) });
  const all = {
    'MISSIONS/Tiny/data.tma': writeTma({ mapStem: 'DATA\\MAPS\\Tiny\\land', objects: placed }),
    'DATA/MAPS/Tiny/Land.msh': writeLand(land),
    'DATA/MAPS/Tiny/Land1.wea': writeWear(['BAND', 'PLAIN', 'WATER']),
    'DATA/MAPS/Tiny/Land2.wea': writeWear(['PLAIN', 'PLAIN', 'PLAIN']),
    'objects.rlb': writeNres(prototypes),
    'static.rlb': writeNres(resources.flat()),
    'Material.lib': writeNres(
      named({ DEFAULT: { category: 1 }, BAND: {}, PLAIN: {}, WATER: {}, ...materials }, mat0Entry),
    ),
    'Textures.lib': writeNres(named(textures, texm)),
    'effects.rlb': writeNres(named(effects, (name, effect) => ({ name, type: 'FXID', data: writeFxid(effect) }))),
    'sounds.lib': writeNres([{ name: 'beep.wav', type: 'SWAV', data: writeSwav(Array(4000).fill(0), 8000) }]),
    ...(sky && {
      'MISSIONS/Tiny/sky.ske': writeSke(sky.tracks ? sky : { tracks: [{ keys: sky }] }),
      'MISSIONS/Tiny/sky.wea': writeWear(skyRows ?? Array(9).fill('PLAIN')),
    }),
  };
  return new Map([...files, ...Object.entries(all)].map(([path, bytes]) => [path, () => bytes]));
}

export const tinyMission = (game, options) => loadMission(memoryFolder(tinyFiles(game)), TINY_MISSION, options);

/** A sun that is up from the first second to the 450th, and highest at the 225th. */
export const sunnyDay = (look = {}) => [
  { time: '00:00', kind: 0, body: 'sun', ...look },
  { time: '12:00', kind: 1, body: 'sun', ...look },
];

/** By default it looks along +Y. */
export function captureAt(position, { yaw = Math.PI / 2, pitch = 0, width = 640, height = 480, clocks, ...lens } = {}) {
  return {
    camera: { ...flightCamera({ position, yaw, pitch }), ...lens },
    viewport: { left: 0, top: 0, width, height },
    screen: null,
    projectionVerified: true,
    clocks: { atmosphereSeconds: null, skyMs: null, waterMs: null, births: null, ...clocks },
  };
}

export const sampleOf = (mission, capture, options = {}) => stillSample(mission, { capture }, options);
export const frameOf = (mission, capture, options) => buildFrame(mission, sampleOf(mission, capture, options));
export const drawsOf = ({ frame }, object) =>
  frame.draws.filter(({ label, pass }) => pass !== 'reflection' && label.object.startsWith(object));

/** Most tiny games have no sky, which is worth a warning of its own. */
export const warningsBesideSky = (warnings) => warnings.filter((warning) => !warning.includes('sky.ske'));
