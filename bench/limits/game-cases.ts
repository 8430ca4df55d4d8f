import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatRecord } from '../../src/core/json.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { cos, sin, type Vec3 } from '../../src/core/math.ts';
import { circle } from '../../src/demo/models/shapes.ts';
import { writeBriefing } from '../../src/demo/writers/briefing.ts';
import type { EffectCommandInput } from '../../src/demo/writers/fxid.ts';
import type { BatchInput } from '../../src/demo/writers/msh.ts';
import { SavedClass, writeSav } from '../../src/demo/writers/sav.ts';
import type { SkyKeyInput } from '../../src/demo/writers/ske.ts';
import { ownViews } from '../../src/game/camera/own-views.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { dumpOf } from '../../src/game/dump/dump.ts';
import { readInstall } from '../../src/game/install.ts';
import { diskFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { resolveRules } from '../../src/game/rules.ts';
import { stillSample } from '../../src/game/sample/frame-loop.ts';
import {
  gridLand,
  panel,
  sunnyDay,
  TINY_MISSION,
  type TinyGame,
  type TinyModel,
  type TinyObject,
  tinyFiles,
} from '../../tests/generators/tiny-files.ts';

export interface LimitCase {
  /** Those that the input reaches. */
  readonly limits: readonly (keyof typeof LIMITS)[];
  readonly input: string;
  /** The cap on its memory, where the pictures alone would pass the usual one. */
  readonly megabytes?: number;
  /** Writes the input into an empty folder. It is not measured. */
  prepare(folder: string): unknown;
  /** Does what a command would do with the input, and throws if it is refused. */
  run(folder: string): unknown;
}

const SIDE = 500;
/** From the south edge, with nearly all of the map in view. */
const START = { position: [SIDE / 2, 0, 200], yaw: Math.PI / 2, pitch: -0.6 };

type MoreFiles = Readonly<Record<string, Uint8Array | string>>;

/** A game on a map of 8,192 faces. It is loaded, sampled, built into a frame and dumped; no device draws it. */
function gameCase(
  limits: LimitCase['limits'],
  input: string,
  game: () => TinyGame,
  more: () => MoreFiles = () => ({}),
): LimitCase {
  return {
    limits,
    input,
    prepare(folder) {
      const land = gridLand({ side: SIDE, cells: 64, heightAt: (x, y) => 2 * sin(x / 9) * cos(y / 7) });
      const files = tinyFiles({ land, sky: sunnyDay(), lightDisc: 'PLAIN', ...game() });
      const contents = { ...Object.fromEntries([...files].map(([path, produce]) => [path, produce()])), ...more() };
      for (const [path, content] of Object.entries(contents)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), content);
      }
    },
    run(root) {
      const folder = diskFolder(root);
      const rules = resolveRules(readInstall(folder).rules);
      const save = folder.open([SAVE]) ? { name: SAVE, bytes: readFileSync(join(root, SAVE)) } : undefined;
      const mission = loadMission(folder, TINY_MISSION, { rules, save });
      if (mission.warnings.length > 0) throw new Error(`the input is not whole: ${mission.warnings[0]}`);
      const [flaw] = ownViews(mission, rules).warnings;
      if (flaw) throw new Error(`a view is not whole: ${flaw}`);
      const sample = stillSample(mission, { capture: null, start: START }, { rules, atmosphereSeconds: 225 });
      formatRecord(dumpOf(buildFrame(mission, sample), null));
    },
  };
}

const SAVE = 'game.sav';

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Places in rows over a square in the middle of the map. */
function places(count: number, side: number = 0.9 * SIDE): Vec3[] {
  const perRow = Math.ceil(Math.sqrt(count));
  const along = (step: number): number => (SIDE - side) / 2 + (side * (step + 0.5)) / perRow;
  return times(count, (i) => [along(i % perRow), along(Math.floor(i / perRow)), 3]);
}

/** `count` copies of one model. */
function crowd(count: number, model: TinyModel, side?: number, object: Partial<TinyObject> = {}): TinyGame {
  return {
    models: { m: model },
    objects: places(count, side).map((position) => ({ model: 'm', position, ...object })),
  };
}

/** A strip of triangles that share no vertex, which is the most that lighting can be given. */
function strip(triangles: number): BatchInput {
  return {
    positions: times(triangles, (i) => [i / triangles, 0, 0, (i + 1) / triangles, 0, 0, i / triangles, 0, 2]).flat(),
  };
}

function withEffect(
  count: number,
  commands: readonly EffectCommandInput[],
  side?: number,
  batches = [strip(40)],
): TinyGame {
  const control = { onLoad: [{ action: 3, args: [0], effect: 'fx' }] };
  return { ...crowd(count, { nodes: [{ batches }], control }, side), effects: { fx: { commands } } };
}

const SPRITE = { kind: 'sprite', material: 'PLAIN' } as const;
const LAMP: EffectCommandInput[] = [SPRITE, { kind: 'light', range: [36, 36], position: { from: [0, 0, 5] } }];
const SMOKE = {
  kind: 'stream' as const,
  material: 'PLAIN',
  position: { from: [0, 0, 0], to: [0, 0, 30], jitter: [9, 9, 9] },
};

const stream = (ringSize: number): EffectCommandInput => ({ ...SMOKE, ringSize, interval: [0.001, 0.001] });
const keyAt = (i: number): SkyKeyInput => {
  const minute = Math.floor((1440 * i) / LIMITS.skyKeysPerTrack);
  return { time: `${Math.floor(minute / 60)}:${minute % 60}`, kind: i % 2, body: 'sun' };
};

const { missionObjects, missionFoundations, foundationCorners, missionParticles, particlesPerCommand } = LIMITS;

export const GAME_CASES: readonly LimitCase[] = [
  gameCase([], 'the map alone', () => ({})),
  gameCase(['missionObjects'], 'animated units', () =>
    crowd(missionObjects, { class: 'BTLU', nodes: [{ batches: [strip(40)], keys: [{ time: 0 }, { time: 1 }] }] }),
  ),
  gameCase(
    ['missionObjects', 'gameEntryBytes'],
    'a saved game, padded to the largest file',
    () => crowd(1, { nodes: [{ batches: [panel()] }] }),
    () => {
      const objects = places(missionObjects).map((position) => ({
        class: SavedClass.Scenery,
        prototype: 'm',
        position,
      }));
      const bytes = writeSav({ missionFolder: 'missions/tiny/', objects });
      return { [SAVE]: Buffer.concat([bytes], LIMITS.gameEntryBytes) };
    },
  ),
  ...[250, 500, 1000].map((count) =>
    gameCase([], `${count} lamps with discs, all over the map`, () => withEffect(count, LAMP)),
  ),
  gameCase([], '1000 lamps, each in reach of all the others', () => withEffect(1000, LAMP, 20)),
  gameCase(['missionLights'], 'the same', () => withEffect(LIMITS.missionLights, LAMP, 20)),
  gameCase(['missionObjects'], 'lamps in one place that light only themselves', () =>
    withEffect(missionObjects, [{ kind: 'light', lightKind: 6, range: [36, 36] }], 20),
  ),
  gameCase(['missionFoundations', 'foundationCorners'], 'round buildings', () => {
    const plan = { inner: circle(foundationCorners, 4, 0), outer: circle(foundationCorners, 6, 0) };
    return crowd(missionFoundations, { class: 'FORT', nodes: [{ batches: [panel()] }], plan });
  }),
  gameCase(['missionLodes'], 'plumes of 40 particles', () => ({
    lodes: places(LIMITS.missionLodes),
    effects: { env_mineral: { commands: [{ ...SMOKE, ringSize: 40, interval: [0.05, 0.05] }] } },
  })),
  gameCase(['missionTriangles'], 'units of 10,000 triangles', () =>
    crowd(LIMITS.missionTriangles / 10_000, { class: 'BTLU', nodes: [{ batches: [strip(10_000)] }] }),
  ),
  gameCase(['missionNodes'], 'chains of 1,000 nodes', () =>
    crowd(LIMITS.missionNodes / 1000, { nodes: times(1000, (i) => ({ parent: i > 0 ? i - 1 : undefined })) }),
  ),
  gameCase(['missionBatches'], 'all transparent', () =>
    crowd(LIMITS.missionBatches / 200, { nodes: [{ batches: times(200, (i) => panel({ y: i / 99, flags: 0x100 })) }] }),
  ),
  gameCase(['missionFloorTests'], 'units of 4 feet in a building of 10,000 triangles', () => {
    const hall = {
      class: 'FORT',
      nodes: [{ batches: [strip(9999)] }],
      waypoints: [{ position: [0.5, 0, 2], node: 0 }],
    };
    const unit = { class: 'BTLU', nodes: [{}], points: [{}], control: { hullFlags: 4, feet: [0, 0, 0, 0] } };
    const units = times(LIMITS.missionFloorTests / 40_000, () => ({ model: 'unit', host: { id: 7, vertex: 0 } }));
    return { models: { hall, unit }, objects: [...units, { model: 'hall', id: 7, position: [250, 250, 0] }] };
  }),
  gameCase(['assemblyParts'], '20 units, each one chain of parts', () => {
    const parts = times(LIMITS.assemblyParts - 1, () => 0).reduce<NonNullable<TinyObject['parts']>>(
      (children) => [{ prototype: 'gun', attach: 1, children }],
      [],
    );
    const nodes = [{}, { parent: 0, batches: [panel()] }];
    return {
      ...crowd(20, { nodes }, undefined, { parts }),
      models: { m: { class: 'BTLU', nodes }, gun: { class: 'EXTO', nodes } },
    };
  }),
  gameCase(['missionParticles', 'particlesPerCommand'], 'streams of a particle a millisecond', () =>
    withEffect(Math.floor(missionParticles / (particlesPerCommand + 1)), [stream(particlesPerCommand)]),
  ),
  gameCase(['missionParticles'], 'the same, with one particle alive in each', () =>
    withEffect(
      Math.floor(missionParticles / 10_001),
      times(10, () => stream(1)),
    ),
  ),
  gameCase(['missionParticles', 'effectCommands'], 'sprites and looped sounds', () =>
    withEffect(
      Math.floor(missionParticles / (LIMITS.effectCommands + 1)),
      times(LIMITS.effectCommands, (i) => (i % 2 ? SPRITE : { kind: 'sound', sound: 'beep.wav', mode: 2 })),
    ),
  ),
  gameCase(['missionTextureBytes', 'textureSide'], 'textures of 16 bits', () => {
    const side = LIMITS.textureSide;
    const texture = { width: side, height: side, format: 565, rgba: new Uint8Array(4 * side * side) } as const;
    const names = times(LIMITS.missionTextureBytes / texture.rgba.length, (i) => `T${i}`);
    return {
      textures: Object.fromEntries(names.map((name) => [name, texture])),
      materials: { PLAIN: { phases: names.map((name) => ({ texture: name })) } },
    };
  }),
  gameCase(['archiveEntries'], 'materials, of which one is used', () => ({
    materials: Object.fromEntries(times(LIMITS.archiveEntries - 4, (i) => [`M${i}`, {}])),
  })),
  gameCase(['gameEntryBytes'], 'a mesh of 1.8 million vertices', () => {
    const unused = times(Math.floor(LIMITS.gameEntryBytes / 2_150_000), () => strip(20_000));
    return crowd(1, { nodes: [{ batches: [panel()], otherSlots: { 4: unused } }] });
  }),
  gameCase(['skyTracks', 'skyKeysPerTrack'], 'suns that rise and set', () => ({
    sky: { tracks: times(LIMITS.skyTracks, () => ({ keys: times(LIMITS.skyKeysPerTrack, keyAt) })) },
  })),
  gameCase(['skyReferences', 'stringBytes'], 'one key full of the longest strings', () => ({
    sky: [
      ...sunnyDay(),
      { time: '23:00', references: times(LIMITS.skyReferences, () => 'x'.repeat(LIMITS.stringBytes)) },
    ],
  })),
  gameCase(
    ['briefingWaypoints', 'briefingSeconds', 'settingsBytes'],
    'splines, searched for the moments of `cameras`',
    () => {
      const edgeSeconds = LIMITS.briefingSeconds / LIMITS.briefingWaypoints;
      const waypoints = places(LIMITS.briefingWaypoints).map((eye) => ({
        eye,
        target: [0, 0, 0],
        edge: 'spline' as const,
        edgeSeconds,
      }));
      return {
        briefing: Buffer.concat(
          [writeBriefing(waypoints), Buffer.alloc(LIMITS.settingsBytes, '\n')],
          LIMITS.settingsBytes,
        ),
      };
    },
  ),
  gameCase(
    ['settingsBytes'],
    'one key, again and again',
    () => ({}),
    () => ({ 'Iron_3D.ini': '[CS]\n'.padEnd(LIMITS.settingsBytes, 'EMBM=1\n') }),
  ),
];
