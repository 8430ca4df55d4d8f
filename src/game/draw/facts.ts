import { remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { hashOf } from '../../core/hash.ts';
import { f32, fromAxes, mat4, vec3 } from '../../core/math.ts';
import type { Draw, Frame } from '../../frame/frame.ts';
import { type Frustum, frustumOf } from '../camera/camera.ts';
import { viewFields } from '../camera/capture-writer.ts';
import type { GameFacts } from '../dump/dump.ts';
import type { ObjectRow, Origins } from '../dump/schema.ts';
import type { Mission } from '../mission/mission.ts';
import type { WorldObject } from '../mission/objects.ts';
import { isCollapsed } from '../mission/pose.ts';
import { cellName } from '../mission/terrain/terrain.ts';
import type { Scene } from './scene.ts';

/** What the dump says of a frame beside its draws. */
export function factsOf(
  { mission, sample, lighting, bodies, mirror }: Scene,
  mainDraws: readonly Draw[],
  coverage: Coverage,
): GameFacts {
  const drawn = new Set(mainDraws.filter(({ pass }) => pass !== 'mirror').map(({ label }) => label.object));
  return {
    mission: { path: mission.path, files: mission.files },
    rules: sample.rules,
    camera: sample.camera,
    clocks: sample.clocks,
    environment: {
      fog: { ...lighting.fog, color: [...lighting.fogColor] },
      lightingFloor: lighting.floor.map(f32),
      bodies: bodies.map(({ name, travel, color, glare, flareStrength }) => ({
        name,
        travel,
        color: color.map(f32),
        glare: glare.map(f32),
        hasFlares: flareStrength !== null,
      })),
      counterLight: sample.atmosphere?.values.counterLight.slice(0, 3) ?? null,
      pointLights: sample.lights.map(({ paintsDisc, source, ...light }) => light),
      waterLevel: mirror?.level ?? null,
      weather: {
        intensity: sample.atmosphere?.values.weatherIntensity ?? 0,
        rainDrops: (sample.rain?.heads.length ?? 0) / 3,
        snowFlakes: (sample.snow?.heads.length ?? 0) / 3,
        lightning: sample.lightning.length > 0,
      },
      random: sample.random,
      ...viewFields(sample.viewer, sample.briefing),
      ...(mission.save && { savedGame: mission.save }),
    },
    visibleObjects: mission.objects.map(({ name }) => name).filter((name) => drawn.has(name)),
    sounds: sample.sounds,
    coverage,
  };
}

const placedRows = new WeakMap<WorldObject, ObjectRow>();

/** What a frame's shared draws and lights come from, so that a change in one can be traced to an object out of view. */
export function originsOf({ mission, sample, shadows }: Scene, frame: Frame): Origins {
  const frustums = frame.draws.filter(({ label }) => label.object === 'shadows').map((draw) => readPart(draw, frame));
  const inView = (shadows?.polygons ?? []).filter(({ corners }) =>
    frustums.some((planes) => planes.every((plane) => corners.some((at) => vec3.dot(plane, at) + plane[3] >= 0))),
  );
  const hidden = new Set(sample.hiddenObjects);
  return {
    objects: mission.objects.flatMap((object, index) => {
      if (hidden.has(index)) return [];
      const row = remember(placedRows, object, () => rowOf(object, mission));
      // `--move-object` moves the pose alone, and the root node tells how far.
      const root = sample.poses[index][0]?.[0];
      const shift = (axis: number): number => root[12 + axis] - f32(object.placement[12 + axis]);
      if (!root || !(shift(0) || shift(1) || shift(2)) || isCollapsed(root)) return row;
      return { ...row, at: row.at.map((at, axis) => f32(at + shift(axis))) };
    }),
    shadows: [...new Set(inView.map(({ caster }) => mission.objects[caster].name))],
    lights: sample.lights.map(({ source = '' }) => source),
    ...(mission.missing.length > 0 && { missing: [...mission.missing] }),
    ...(sample.animation && { animation: sample.animation }),
  };
}

/** As its file places it, so that other ground under a building is no change to the building. */
function rowOf({ name, source }: WorldObject, { terrain: { grid, foundations } }: Mission): ObjectRow {
  const { placement, clan, host, keepsHeight } = source;
  const box = foundations.find(({ building }) => building === name)?.box;
  const cellsAlong = (axis: number): number[] => {
    const [first, last] = [box?.min, box?.max].map((at = []) =>
      Math.floor((at[axis] - grid.origin[axis]) / grid.cellSize[axis]),
    );
    return [...Array(axis === 0 ? grid.columns : grid.rows).keys()].filter((cell) => cell >= first && cell <= last);
  };
  return {
    name,
    ...(source.name && { alias: source.name }),
    at: placement.slice(12, 15).map(f32),
    state: hashOf(JSON.stringify([placement.slice(0, 12).map(f32), clan, host, keepsHeight])),
    ...(box && { cells: cellsAlong(0).flatMap((x) => cellsAlong(1).map((y) => cellName(x, y))) }),
  };
}

/** A draw's view or, in the reflection, the part of it that water reads. */
function readPart({ view, target }: Draw, { offscreen }: Frame): Frustum {
  if (target === 'main' || !offscreen?.needed) return frustumOf(view.clipFromWorld);
  const [x, y, width, height] = offscreen.needed.map((texels) => texels / offscreen.width);
  const shift = [(1 - 2 * x - width) / width, (2 * y + height - 1) / height, 0];
  return frustumOf([
    ...mat4.multiply(fromAxes([1 / width, 0, 0], [0, 1 / height, 0], [0, 0, 1], shift), view.clipFromWorld),
  ]);
}
