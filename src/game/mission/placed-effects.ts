import { sumOf } from '../../core/collections.ts';
import { fromAxes, type Mat4, mat4, sideOf, unit, type Vec3, vec3 } from '../../core/math.ts';
import { raise } from '../counters.ts';
import type { ControlPoint } from '../formats/cpt.ts';
import type { ControlCommand } from '../formats/ctl.ts';
import { EffectFlag } from '../formats/fxid.ts';
import { ObjectKind } from '../formats/tma.ts';
import { type Component, controlPointsOf } from './components.ts';
import {
  type EffectProgram,
  hemisphereGrid,
  LightKind,
  loadEffectProgram,
  MOST_BIRTHS_PER_SECOND,
  type PlayableCommand,
  TimeMode,
} from './effect-program.ts';
import type { GameReader } from './game-reader.ts';
import type { Loader } from './materials.ts';
import type { WorldObject } from './objects.ts';
import { type Ground, heightsAt } from './terrain/ground.ts';

const Action = { CreateOnNode: 3, CreateOnPoints: 4 } as const;
/** The construction sphere, and the actions that start, stop or drive an effect while the game runs. */
const GAMEPLAY_ACTIONS = [5, 8, 10, 11, 14, 18, 19];
const CONDITION_FLAGS = 0xf0000000;

/** An effect that an object's control file creates at load. */
export interface PlacedEffect {
  readonly program: EffectProgram;
  readonly object: number;
  readonly component: number;
  /** Its row in the load list. */
  readonly row: number;
  readonly node: number;
  /** In the node's space, with the effect's own scale. */
  readonly local: Mat4;
}

type AnchoredEffect = Pick<PlacedEffect, 'program' | 'node' | 'local'>;

export function placeEffects(objects: readonly WorldObject[], loader: Loader): PlacedEffect[] {
  return objects.flatMap(({ components }, object) =>
    components.flatMap((model, component) =>
      (model.control?.loadCommands ?? []).flatMap((command, row) => {
        const placed = placeEffect(command, model, loader);
        if (!placed) return [];
        countTowardsLimits(placed.program, loader.reader);
        return [{ ...placed, object, component, row }];
      }),
    ),
  );
}

function placeEffect(command: ControlCommand, model: Component, loader: Loader): AnchoredEffect | null {
  const { reader } = loader;
  const creates = command.action === Action.CreateOnNode || command.action === Action.CreateOnPoints;
  if (GAMEPLAY_ACTIONS.includes(command.action) || (creates && command.flags & CONDITION_FLAGS)) {
    raise(reader.coverage, 'control_fx_requires_game_state');
    return null;
  }
  const program = creates ? loadEffectProgram(command.reference, loader) : null;
  if (!program) return null;
  if (program.timeMode === TimeMode.Damage) {
    // Damage effects are active at phase 0 too, so running them would set intact trees and units on fire.
    raise(reader.coverage, 'control_damage_fx_activation_approx');
    return null;
  }
  if (program.flags & EffectFlag.StartsOff) {
    raise(reader.coverage, 'control_fx_requires_game_state', program.commands.length);
    return null;
  }
  if (program.timeMode > TimeMode.Backwards) raise(reader.coverage, 'control_fx_owner_state_stub');

  const anchor =
    command.action === Action.CreateOnNode
      ? { node: command.args[0], frame: mat4.identity() }
      : anchorOnPoints(command, model, reader);
  if (!anchor || !model.mesh.nodes[anchor.node]) {
    raise(reader.coverage, 'control_fx_unsupported', program.commands.length);
    return null;
  }
  return { program, node: anchor.node, local: [...mat4.scale(anchor.frame, program.scale)] };
}

function anchorOnPoints(
  command: ControlCommand,
  model: Component,
  reader: GameReader,
): { node: number; frame: Mat4 } | null {
  const all = controlPointsOf(model, reader);
  const points = command.args.slice(0, 3).flatMap((index) => all[index] ?? []);
  const frame = points.length === 3 ? frameOfPoints(points) : null;
  // One shipped point names a node that its mesh lacks.
  return frame && { node: model.mesh.nodes[points[0].node] ? points[0].node : 0, frame };
}

/** The directions of three control points give an effect's axes, and their lengths its size. */
export function frameOfPoints(points: readonly ControlPoint[]): Mat4 | null {
  const origin = [0, 1, 2].map((axis) => sumOf(points, ({ position }) => position[axis]) / 3);
  const [d0, d1, d2]: Vec3[] = points.map((point) => point.direction);
  const equalPairs = [vec3.equals(d0, d1), vec3.equals(d1, d2), vec3.equals(d0, d2)].filter(Boolean).length;
  if (equalPairs === 0) return fromAxes(d0, d1, d2, origin);
  if (equalPairs === 1) {
    const across = unit(vec3.cross(vec3.equals(d0, d1) ? d2 : d1, d0)) ?? sideOf(d0);
    return fromAxes(d0, across, vec3.cross(d0, across), origin);
  }
  const along = unit(d0);
  if (!along) return null;
  const [x, y, z] = [along, sideOf(along), vec3.cross(along, sideOf(along))].map((axis) =>
    vec3.scale(axis, vec3.length(d0)),
  );
  return fromAxes(x, y, z, origin);
}

/**
 * A lode's marker is left out while a building stands nearer than this, seen from above. Read from the English game.
 */
const LODE_CLEARANCE = 80;
const LODE_EFFECT = { archive: 'effects.rlb', entry: 'env_mineral' };

/** The plume over a mineral lode. It belongs to no object. */
export interface LodeMarker {
  readonly program: EffectProgram;
  /** The lode's number in the mission. */
  readonly lode: number;
  /** In the world, with the effect's own scale. Its axes are a stand-in. */
  readonly matrix: Mat4;
}

export function placeLodeMarkers(
  lodes: readonly Vec3[],
  { objects, ground }: { readonly objects: readonly WorldObject[]; readonly ground: Ground },
  loader: Loader,
): LodeMarker[] {
  const buildings = objects.filter(({ source }) => source.kind === ObjectKind.Building);
  const isBuiltOn = ([x, y]: Vec3): boolean =>
    buildings.some(
      ({ placement: m }) => (m[12] - x) * (m[12] - x) + (m[13] - y) * (m[13] - y) < LODE_CLEARANCE * LODE_CLEARANCE,
    );
  const free = [...lodes.entries()].filter(([, position]) => !isBuiltOn(position));
  const program = free.length > 0 ? loadEffectProgram(LODE_EFFECT, loader) : null;
  if (!program) return [];
  return free.map(([lode, [x, y]]) => {
    countTowardsLimits(program, loader.reader);
    const origin = [x, y, heightsAt(ground, x, y).at(-1) ?? 0];
    return { program, lode, matrix: [...mat4.scale(mat4.translation(origin), program.scale)] };
  });
}

function countTowardsLimits({ commands }: EffectProgram, reader: GameReader): void {
  reader.count('missionParticles', 1 + sumOf(commands, particleCountOf));
  const lights = commands.filter((command) => command.op === 'light' && LightKind.Everything.includes(command.kind));
  reader.count('missionLights', lights.length);
}

/** What a command counts towards the limit: the facets that it may draw. A light or a sound counts as one. */
function particleCountOf(command: PlayableCommand): number {
  if (command.op === 'burst') return command.groups * command.copies;
  if (command.op === 'stream') {
    // A particle costs time when it is born, even if the next one replaces it before any frame shows it.
    const { from, to } = command.intervalSeconds;
    return Math.max(command.ringSize, Math.round(Math.min(1 / Math.min(from, to), MOST_BIRTHS_PER_SECOND)));
  }
  if (command.op !== 'sprite' || !command.hemisphere) return 1;
  const { sectorCount, ringCount } = hemisphereGrid(command.hemisphere.shape);
  return sectorCount * ringCount;
}
