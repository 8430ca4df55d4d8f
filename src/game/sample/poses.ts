import { remember } from '../../core/collections.ts';
import { type Mat4, mod } from '../../core/math.ts';
import { placementOf } from '../mission/ground-tilt.ts';
import type { Mission } from '../mission/mission.ts';
import { initialPose } from '../mission/objects.ts';
import { type ObjectPose, poseObject } from '../mission/pose.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { movePoses, type ObjectMove } from './corrections.ts';

export interface PoseOptions {
  /** Those marked `atLoad` must be the ones that the mission was loaded with. */
  readonly rules?: Rules;
  /** Holds every node at this frame. */
  readonly staticAnimationFrame?: number;
  /** Loops every model's animation at this rate. In the game only gameplay moves nodes, so by default none moves. */
  readonly animationFps?: number;
  readonly moveObjects?: readonly ObjectMove[];
}

const tiltedPoses = new WeakMap<Mat4, ObjectPose>();

export function posesAt(mission: Mission, sceneMs: number, options: PoseOptions): ObjectPose[] {
  const { rules = DEFAULT_RULES, staticAnimationFrame, animationFps = 0 } = options;
  const played = (animationFps * sceneMs) / 1000;
  const poses = mission.objects.map((object, index) => {
    const { components } = object;
    const placement = placementOf(object, rules);
    if (staticAnimationFrame === undefined && animationFps === 0) {
      if (placement === object.placement) return mission.initialPoses[index];
      return remember(tiltedPoses, placement, () => initialPose({ placement, components }));
    }
    return poseObject(
      placement,
      components,
      ({ initialFrames, mesh }, node) =>
        staticAnimationFrame ?? mod(initialFrames[node] + played, Math.max(1, mesh.frameCount - 1)),
    );
  });
  return movePoses(mission, poses, options.moveObjects ?? []);
}
