import { mod } from '../../core/math.ts';
import type { Mission } from '../mission/mission.ts';
import { type ObjectPose, poseObject } from '../mission/pose.ts';

export interface PoseOptions {
  /** Holds every node at this frame. */
  readonly staticAnimationFrame?: number;
  /** Loops every model's animation at this rate. In the game only gameplay moves nodes, so by default none moves. */
  readonly animationFps?: number;
}

export function posesAt(
  mission: Mission,
  sceneMs: number,
  { staticAnimationFrame, animationFps }: PoseOptions,
): ObjectPose[] {
  if (staticAnimationFrame === undefined && !animationFps) return [...mission.initialPoses];
  const played = ((animationFps ?? 0) * sceneMs) / 1000;
  return mission.objects.map(({ placement, components }) =>
    poseObject(
      placement,
      components,
      ({ initialFrames, mesh }, node) =>
        staticAnimationFrame ?? mod(initialFrames[node] + played, Math.max(1, mesh.frameCount - 1)),
    ),
  );
}
