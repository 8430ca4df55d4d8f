import { remember, sumOf } from '../../core/collections.ts';
import { type Mat4, mat4, mod } from '../../core/math.ts';
import { turretOfUnit } from '../camera/unit-camera.ts';
import { aimShares, type ChannelShares, motorShares, nodeFrames } from '../mission/channels.ts';
import type { Component } from '../mission/components.ts';
import { placementOf } from '../mission/ground-tilt.ts';
import { isHero } from '../mission/hero.ts';
import type { Mission } from '../mission/mission.ts';
import { initialPose, type WorldObject } from '../mission/objects.ts';
import { type ObjectPose, placementMatrix, poseObject } from '../mission/pose.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { movedPose, movePoses, type ObjectMove, RADIANS_PER_DEGREE } from './corrections.ts';
import type { Viewer } from './sample-schema.ts';

export interface PoseOptions {
  /** Those marked `atLoad` must be the ones that the mission was loaded with. */
  readonly rules?: Rules;
  /** Holds every node at this frame. */
  readonly staticAnimationFrame?: number;
  /** Loops every model's whole animation at this rate, which the game never does. */
  readonly animationFps?: number;
  readonly moveObjects?: readonly ObjectMove[];
  readonly viewer?: Viewer;
}

const tiltedPoses = new WeakMap<Mat4, ObjectPose>();

/** With `only`, the other objects are not animated, which spares posing what the caller does not look at. */
export function posesAt(
  mission: Mission,
  sceneMs: number,
  options: PoseOptions,
  only?: ReadonlySet<number>,
): ObjectPose[] {
  const { rules = DEFAULT_RULES, viewer } = options;
  const poses = mission.objects.map((object, index) => {
    const { components } = object;
    const placement = placementOf(object, rules);
    const rest =
      placement === object.placement
        ? mission.initialPoses[index]
        : remember(tiltedPoses, placement, () => initialPose({ placement, components }));
    if (only && !only.has(index)) return rest;
    if (index === viewer?.object) return viewerPose(mission, viewer, placement, sceneMs, options);

    const frames = components.map((component) => framesAt(component, sceneMs, options));
    if (frames.every((each, at) => each === components[at].initialFrames)) return rest;
    const known = { frames: components.map(({ initialFrames }) => initialFrames), pose: rest };
    return poseObject(placement, components, frames, known);
  });
  return movePoses(mission, poses, options.moveObjects ?? []);
}

function viewerPose(mission: Mission, viewer: Viewer, placed: Mat4, sceneMs: number, options: PoseOptions): ObjectPose {
  const unit = mission.objects[viewer.object];
  const [right, up] = viewer.aim.map((degrees) => degrees * RADIANS_PER_DEGREE);
  // The hero's turret never turns sideways: all of him does.
  const turnsWhole = right !== 0 && isHero(mission, viewer.object);
  const turn = placementMatrix([0, 0, 0], [0, 0, -right], [1, 1, 1]);
  const aim = aimOf(unit, [turnsWhole ? 0 : right, up]);
  const frames = unit.components.map((component) => framesAt(component, sceneMs, options, aim));
  const pose = poseObject(turnsWhole ? [...mat4.multiply(placed, turn)] : placed, unit.components, frames);
  return movedPose(pose, viewer.shift);
}

function aimOf(unit: WorldObject, angles: readonly number[]): ChannelShares | undefined {
  const turret = angles.some((angle) => angle !== 0) && turretOfUnit(unit);
  const channels = unit.components.flatMap(({ control }) => control?.channels ?? []);
  return turret ? aimShares(turret, angles, channels) : undefined;
}

/** The very array of its initial frames, if nothing moves it. */
function framesAt(
  { initialFrames, mesh, control, motors }: Component,
  sceneMs: number,
  { rules = DEFAULT_RULES, staticAnimationFrame, animationFps = 0 }: PoseOptions,
  aim?: ChannelShares,
): readonly number[] {
  const framesWith = (shares: ChannelShares): number[] =>
    nodeFrames(control?.channels ?? [], mesh.nodes.length, { shares });
  if (staticAnimationFrame !== undefined || animationFps !== 0) {
    const played = (animationFps * sceneMs) / 1000;
    return (aim ? framesWith(aim) : initialFrames).map((frame, node) => {
      if (frame !== initialFrames[node]) return frame;
      return staticAnimationFrame ?? mod(frame + played, Math.max(1, mesh.frameCount - 1));
    });
  }
  const runs = motors.length > 0 && rules['self-motion'] === 'on';
  if (!runs && !aim) return initialFrames;
  return framesWith(new Map([...(runs ? motorShares(motors, sceneMs / 1000) : []), ...(aim ?? [])]));
}

/** How many rotors, dishes and masts move with the scene clock. */
export function motorCount({ objects }: Mission, options: PoseOptions): number {
  const { rules = DEFAULT_RULES, staticAnimationFrame, animationFps = 0 } = options;
  if (rules['self-motion'] === 'off' || staticAnimationFrame !== undefined || animationFps !== 0) return 0;
  return sumOf(objects, ({ components }) =>
    sumOf(components, ({ motors }) => sumOf(motors, ({ cyclesPerSecond }) => Number(cyclesPerSecond !== 0))),
  );
}
