import { edgesOf } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { decodeJson, validate } from '../../core/json.ts';
import { checkLimit } from '../../core/limits.ts';
import { f32, vec3 } from '../../core/math.ts';
import { type Size, sameSize, sizeText } from '../../image/picture.ts';
import type { BriefingMoment, Viewer } from '../sample/sample-schema.ts';
import { type Camera, clipFromWorld, LEAST_NEAR, type Lens } from './camera.ts';
import { type CaptureFile, captureSchema } from './capture-schema.ts';

/** Where the picture lies in the game's screen. */
interface Viewport extends Size {
  readonly left: number;
  readonly top: number;
}

export interface Birth {
  readonly ageMs: number;
  readonly lifeMs: number;
}

/** A body that is null was absent from the captured sky. */
export interface Births {
  readonly sun: Birth | null;
  readonly moon: Birth | null;
}

/** Each is null where the capture does not know it. */
interface CapturedClocks {
  readonly atmosphereSeconds: number | null;
  readonly skyMs: number | null;
  readonly waterMs: number | null;
  readonly births: Births | null;
}

export interface Capture {
  readonly camera: Camera;
  readonly viewport: Viewport;
  /** The game's whole render target. */
  readonly screen: Size | null;
  /** Whether near and far were taken while the world was drawn. Afterwards the game moves near from 0.5 to 5. */
  readonly projectionVerified: boolean;
  readonly clocks: CapturedClocks;
  /** Whose view it is. The game's own captures do not say. */
  readonly viewer?: Omit<Viewer, 'object'> | 'none';
  readonly briefing?: BriefingMoment;
  /** As the game spelled it. */
  readonly missionPath: string | null;
  readonly nativeFramePng: string | null;
  /** What `locate` saw of that screenshot. */
  readonly screenshotFit?: CaptureFile['screenshot_fit'];
  readonly screenshotHud?: CaptureFile['screenshot_hud'];
  readonly warnings: readonly string[];
}

const F32_EPSILON = 2 ** -23;

type Refuse = (cause: string) => InputError;

export function parseCapture(bytes: Uint8Array, fileName: string): Capture {
  const file = validate(captureSchema, decodeJson(bytes, fileName), fileName);
  const refuse: Refuse = (cause) => new InputError(`${fileName}: ${cause}`);

  const viewport = readViewport(file, refuse);
  checkLimit('viewportSide', Math.max(viewport.width, viewport.height), `${fileName}: the viewport's longer side`);
  const camera = { ...readPose(file, refuse), ...readLens(file, refuse) };
  if (!clipFromWorld(camera, viewport).every(Number.isFinite))
    throw refuse('the camera gives a matrix that is not finite');

  const { width, height } = file.pixel_capture ?? {};
  return {
    camera,
    viewport,
    screen: width && height ? { width, height } : null,
    projectionVerified: Boolean(file.geometry_projection),
    clocks: readClocks(file, refuse),
    ...(file.viewer && { viewer: readViewer(file.viewer) }),
    ...(file.briefing && { briefing: file.briefing }),
    ...readPaths(file, refuse),
    ...(file.screenshot_fit && { screenshotFit: file.screenshot_fit }),
    ...(file.screenshot_hud && { screenshotHud: file.screenshot_hud }),
    warnings: cameraWarnings(camera, file).map((warning) => `${fileName}: ${warning}`),
  };
}

/** Stretching a captured frame would compare it with a picture that the game never drew. */
export function checkCapturedSize(captured: Size, size: Size): void {
  if (sameSize(size, captured)) return;
  throw new InputError(`a captured camera is drawn at ${sizeText(captured)} only, not at ${sizeText(size)}`);
}

function readViewport({ viewport, geometry_projection }: CaptureFile, refuse: Refuse): Viewport {
  if (geometry_projection?.viewport.some((edge, i) => edge !== viewport[i])) {
    throw refuse(`geometry_projection.viewport [${geometry_projection.viewport}] differs from viewport [${viewport}]`);
  }
  const [left, top, right, bottom] = viewport;
  if (right <= left || bottom <= top)
    throw refuse(`viewport [${viewport}] is empty; expected left, top, right, bottom`);
  return { left, top, width: right - left, height: bottom - top };
}

function readPose(file: CaptureFile, refuse: Refuse): Pick<Camera, 'eye' | 'forward' | 'right' | 'up'> {
  const worldWords = file.effective_world_matrix_words;
  if (!worldWords !== !file.effective_world_matrix_space) {
    throw refuse('effective_world_matrix_space and effective_world_matrix_words must be given together');
  }
  if (file.parented_camera && !worldWords) {
    throw refuse('parented_camera is true, but there is no effective_world_matrix_words; capture the frame again');
  }
  const field = worldWords ? 'effective_world_matrix_words' : 'selector0_words';
  const m = new Float32Array(Uint32Array.from(worldWords ?? file.selector0_words).buffer);
  if (!m.every(Number.isFinite)) throw refuse(`${field} holds a value that is not finite`);
  if ([0, 0, 0, 1].some((expected, i) => Math.abs(m[12 + i] - expected) > F32_EPSILON)) {
    throw refuse(`the last row of ${field} is (${m.subarray(12)}), expected (0,0,0,1); the words are f32 bit patterns`);
  }
  const axis = (index: number, sign: number = 1): number[] => [0, 4, 8].map((row) => f32(sign * m[row + index]));
  return { eye: axis(3), forward: axis(0), right: axis(1, -1), up: axis(2) };
}

function readLens(file: CaptureFile, refuse: Refuse): Lens {
  const chosen = file.geometry_projection ?? file;
  const prefix = file.geometry_projection ? 'geometry_projection.' : '';
  const [near, far, fov] = [chosen.near_plane, chosen.far_plane, chosen.field_of_view_radians].map(f32);
  if (!(near > 0 && near < far && far < Infinity)) {
    throw refuse(`${prefix}near_plane is ${near} and far_plane is ${far}; expected 0 < near < far`);
  }
  if (near < f32(LEAST_NEAR)) {
    throw refuse(
      `${prefix}near_plane is ${chosen.near_plane}; below ${LEAST_NEAR}, depth is too coarse to draw the world. ` +
        'The game uses 0.5',
    );
  }
  if (!(fov > 0 && fov < Math.PI)) throw refuse(`${prefix}field_of_view_radians is ${fov}; expected between 0 and π`);
  return { near, far, fov, ...(typeof file.fog_scale === 'number' && { fogScale: f32(file.fog_scale) }) };
}

function readClocks({ atmosphere_seconds, sky_uv_clock }: CaptureFile, refuse: Refuse): CapturedClocks {
  const atmosphereSeconds = typeof atmosphere_seconds === 'number' ? f32(atmosphere_seconds) : null;
  if (atmosphereSeconds !== null && !(atmosphereSeconds >= 0 && atmosphereSeconds < Infinity)) {
    throw refuse(`atmosphere_seconds is ${atmosphere_seconds}; expected a finite number, 0 or more`);
  }
  const births = sky_uv_clock?.celestial_births;
  if (births && atmosphereSeconds === null)
    throw refuse('sky_uv_clock.celestial_births needs atmosphere_seconds in the file');

  const [sun, moon] = [births?.sun, births?.moon].map((birth) =>
    birth ? { ageMs: birth.elapsed_milliseconds, lifeMs: birth.lifetime_milliseconds } : null,
  );
  return {
    atmosphereSeconds,
    skyMs: sky_uv_clock?.elapsed_milliseconds ?? null,
    waterMs: sky_uv_clock?.raw_clock ?? null,
    births: births ? { sun, moon } : null,
  };
}

function readViewer(viewer: NonNullable<CaptureFile['viewer']>): Capture['viewer'] {
  if (viewer === 'none') return viewer;
  const { object, first_person, aim_degrees, moved_by } = viewer;
  return { name: object, isInside: first_person, aim: aim_degrees ?? [0, 0], shift: moved_by ?? [0, 0, 0] };
}

function readPaths(file: CaptureFile, refuse: Refuse): Pick<Capture, 'missionPath' | 'nativeFramePng'> {
  const missionPath = file.mission_path?.trim() || null;
  if (missionPath?.split(/[\\/]/).includes('..')) throw refuse('mission_path must not contain ".."');
  const nativeFramePng = file.native_frame_png || null;
  if (nativeFramePng && /[\\/:]|^\.\.$/.test(nativeFramePng)) {
    throw refuse('native_frame_png must be a bare file name, with no folder and no ".."');
  }
  return { missionPath, nativeFramePng };
}

/** How far the capture tool lets a rigid matrix stray. */
const RIGID_WITHIN = { lengthSquared: 0.02, skew: 0.01, volume: 0.04 };
const LEAST_WORLD_DISTANCE = 100;

function cameraWarnings({ eye, forward, right, up }: Camera, file: CaptureFile): string[] {
  const rows = [0, 1, 2].map((i) => [forward[i], right[i], up[i]]);
  const isRigid =
    rows.every((row) => Math.abs(vec3.lengthSq(row) - 1) <= RIGID_WITHIN.lengthSquared) &&
    edgesOf(rows).every(([a, b]) => Math.abs(vec3.dot(a, b)) <= RIGID_WITHIN.skew) &&
    Math.abs(Math.abs(vec3.dot(forward, vec3.cross(right, up))) - 1) <= RIGID_WITHIN.volume;
  const looksLocal = !file.effective_world_matrix_words && vec3.length(eye) < LEAST_WORLD_DISTANCE;
  return [
    ...(isRigid ? [] : ['the camera matrix is not a pure rotation, so the picture will be distorted']),
    ...(looksLocal
      ? [`the camera is within ${LEAST_WORLD_DISTANCE} units of the origin; its matrix may be local to a unit`]
      : []),
  ];
}
