import { type Rect, type Size, sameSize } from '../../image/picture.ts';
import type { Dump } from '../dump/schema.ts';
import type { BriefingMoment, Viewer } from '../sample/sample-schema.ts';
import type { Camera } from './camera.ts';
import { CAPTURE_SCHEMA } from './capture-schema.ts';

export interface CameraPlan {
  readonly camera: Camera;
  readonly size: Size;
  /** The part of `size` that the camera fills, if not all. */
  readonly viewport?: Rect;
  readonly missionPath: string | null;
  readonly clocks: { readonly atmosphereSeconds: number; readonly skyMs?: number; readonly waterMs?: number } | null;
  /** Its fields `viewer` and `briefing`, as `viewFields` or a dump's environment has them. */
  readonly view?: { readonly viewer?: unknown; readonly briefing?: unknown };
}

/** A capture file that replays this camera at these clocks. It says that it is a plan and not from the game. */
export function captureFileOf({ camera, size, viewport, missionPath, clocks, view }: CameraPlan): object {
  const [left, top, width, height] = viewport ?? [0, 0, size.width, size.height];
  const { eye, forward, right, up } = camera;
  const matrix = [...[0, 1, 2].flatMap((i) => [forward[i], 0 - right[i], up[i], eye[i]]), 0, 0, 0, 1];
  const words = [...new Uint32Array(Float32Array.from(matrix).buffer)];
  const projection = {
    viewport: [left, top, left + width, top + height],
    near_plane: camera.near,
    far_plane: camera.far,
    field_of_view_radians: camera.fov,
  };
  return {
    schema: CAPTURE_SCHEMA,
    capture_status: 'synthetic-camera-plan',
    synthetic_camera: true,
    mission_path: missionPath,
    selector0_words: words,
    effective_world_matrix_space: 'world',
    effective_world_matrix_words: words,
    ...projection,
    geometry_projection: { verified: true, ...projection },
    ...(!sameSize(size, { width, height }) && { pixel_capture: { width: size.width, height: size.height } }),
    fog_scale: camera.fogScale,
    viewer: view?.viewer,
    briefing: view?.briefing,
    atmosphere_seconds: clocks?.atmosphereSeconds,
    sky_uv_clock:
      clocks?.skyMs === undefined
        ? null
        : { verified: true, elapsed_milliseconds: clocks.skyMs, raw_clock: clocks.waterMs },
  };
}

/** What a capture, and the environment of a dump, say of one of the game's own views. */
export function viewFields(viewer?: Viewer | null, briefing?: BriefingMoment | null): Dump['environment'] {
  if (!viewer) return briefing ? { briefing } : {};
  const { name, isInside, aim, shift } = viewer;
  const changes = { ...(aim.some(Boolean) && { aim_degrees: aim }), ...(shift.some(Boolean) && { moved_by: shift }) };
  return { viewer: { object: name, first_person: isInside, ...changes }, ...(briefing && { briefing }) };
}
