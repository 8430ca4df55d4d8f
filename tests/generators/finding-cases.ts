/** Screenshots of the built-in game that are wrong in known ways. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'wgpu-matrix';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import { RULE_NAMES, ruleOf } from '../../src/game/rules.ts';
import { drawPixels } from '../../src/gpu/drawing.ts';
import { measureLevels } from '../../src/image/metrics.ts';
import type { Picture, Size } from '../../src/image/picture.ts';
import { openStill } from '../../src/source/input.ts';
import type { CaseOptions } from '../../src/source/options.ts';
import { between, oneOf, PICTURE_FAULTS, type Random, sized } from './faults.ts';

export const KINDS = [...Object.keys(PICTURE_FAULTS), 'camera', 'phase', 'object', 'rule'];
/** A cause must change the finished screenshot's mean by this many levels, or it is drawn anew. */
const LEAST_EFFECT = 0.05;
const MOST_ATTEMPTS = 25;
/** `build` only sets other rules, and the two of 16-bit colour are the kind `colour-depth`. */
const RULES_TRIED = RULE_NAMES.filter((name) => !['build', 'bit-depth', 'dither'].includes(name));

// biome-ignore lint/suspicious/noExplicitAny: a capture is edited as plain JSON.
type CaptureFile = any;

export interface Cause {
  readonly kind: string;
  readonly about: string;
  /** What a finding must name, besides its kind: the object, or the rule and its value. */
  readonly subject?: string;
  readonly options?: CaseOptions;
  readonly editCapture?: (capture: CaptureFile) => CaptureFile;
  readonly apply?: (picture: Picture) => Picture;
}

export interface SpoiltCase {
  readonly view: string;
  /** The capture, which knows nothing of the causes. */
  readonly path: string;
  readonly screenshot: Picture;
  readonly causes: readonly Cause[];
}

/** A built-in capture, looking some way to one side, with one cause of each of these kinds. */
export async function spoiltCase(
  random: Random,
  kinds: readonly string[],
  isNoisy: boolean,
  size: Size,
  folder: string,
): Promise<SpoiltCase> {
  const views = readdirSync(packagePath('captures'))
    .filter((name) => name.endsWith('.json'))
    .sort();
  const view = oneOf(random, views);
  const stored = JSON.parse(readFileSync(packagePath('captures', view), 'utf8'));
  const resized = { ...stored, viewport: [0, 0, size.width, size.height], geometry_projection: null };
  const capture = withCamera(resized, { yaw: between(random, -20, 20) });
  const [path, truePath] = ['case.json', 'truth.json'].map((name) => join(folder, name));
  writeFile(path, JSON.stringify(capture));

  const scenes = new Map<string, Picture>();
  const shoot = async (causes: readonly Cause[]): Promise<Picture> => {
    const key = String(causes.filter(({ apply }) => !apply).map(({ about }) => about));
    if (!scenes.has(key)) {
      writeFile(
        truePath,
        JSON.stringify(causes.reduce((edited, { editCapture }) => editCapture?.(edited) ?? edited, capture)),
      );
      const { frame } = await openStill(truePath, Object.assign({}, ...causes.map(({ options }) => options)));
      scenes.set(key, (await drawPixels(frame, { raster: isNoisy ? 'hardware' : 'exact' })).rendered.picture);
    }
    return causes.reduce((picture, { apply }) => apply?.(picture) ?? picture, scenes.get(key) as Picture);
  };
  const causes: Cause[] = [];
  for (const kind of kinds) causes.push(await causeOf(kind, random, path));
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const screenshot = await shoot(causes);
    let faint = -1;
    for (let at = 0; at < causes.length && faint < 0; at++) {
      const actual = await shoot(causes.toSpliced(at, 1));
      if (measureLevels({ expected: screenshot, actual }).meanError < LEAST_EFFECT) faint = at;
    }
    if (faint < 0) return { view, path, screenshot, causes };
    causes[faint] = await causeOf(kinds[faint], random, path);
  }
  return spoiltCase(random, kinds, isNoisy, size, folder);
}

async function causeOf(kind: string, random: Random, path: string): Promise<Cause> {
  if (kind in PICTURE_FAULTS) return { kind, ...PICTURE_FAULTS[kind](random) };
  if (kind === 'camera') {
    const angle = (): number => Number(sized(random, 0.2, 5).toFixed(3));
    const move = [0, 1, 2].map((axis) => Number(sized(random, 0.1, axis < 2 ? 3 : 1).toFixed(2)));
    const change = oneOf<CameraChange>(random, [
      { yaw: angle() },
      { yaw: angle() },
      { pitch: angle() },
      { roll: angle() },
      { yaw: angle(), pitch: angle() },
      { move },
      { move, yaw: angle() },
      { fov: Number(sized(random, 0.5, 8).toFixed(2)) },
    ]);
    return { kind, about: JSON.stringify(change), editCapture: (capture) => withCamera(capture, change) };
  }
  if (kind === 'rule') {
    const name = oneOf(random, RULES_TRIED);
    const value = oneOf(random, ruleOf(name).values.slice(1));
    return { kind, about: `${name}=${value}`, subject: `${name}=${value}`, options: { rules: { [name]: value } } };
  }
  const { frame, facts, mission } = await openStill(path, {});
  if (kind === 'phase') {
    const day = mission?.sky?.schedule.cycleSeconds ?? 0;
    const atmosphereSeconds = Number(
      (((facts.clocks?.atmosphereSeconds ?? 0) + sized(random, 5, day / 2) + day) % day).toFixed(2),
    );
    return { kind, about: `phase ${atmosphereSeconds}`, options: { atmosphereSeconds } };
  }
  // By a random pixel, so that large objects are chosen more often.
  const { owners } = (await drawPixels(frame, { attribution: true })).rendered;
  const names = new Set(mission?.objects.map(({ name }) => name));
  const seen = [...(owners ?? [])].map((owner) => frame.draws[owner]?.label.object).filter((name) => names.has(name));
  const object = oneOf(random, seen.length > 0 ? seen : [...names]);
  // To move the building that fills the view is to move the camera, and no picture can tell which it was.
  const fillsView = seen.filter((name) => name === object).length > 0.9 * frame.width * frame.height;
  if (random() < 0.5 || fillsView)
    return { kind, about: `${object} hidden`, subject: object, options: { hideObjects: [object] } };
  const by: [number, number, number] = [
    Number(sized(random, 0.5, 15).toFixed(2)),
    Number(sized(random, 0.5, 15).toFixed(2)),
    0,
  ];
  return { kind, about: `${object} moved by ${by}`, subject: object, options: { moveObjects: [{ object, by }] } };
}

/** Angles in degrees. Yaw is about the world's vertical, and the move is in the world. */
interface CameraChange {
  readonly yaw?: number;
  readonly pitch?: number;
  readonly roll?: number;
  readonly move?: readonly number[];
  readonly fov?: number;
}

/** Edits the capture's own matrix, whose columns are forward, left, up and the eye. */
export function withCamera(
  capture: CaptureFile,
  { yaw = 0, pitch = 0, roll = 0, move = [0, 0, 0], fov = 0 }: CameraChange,
): CaptureFile {
  const matrix = new Float32Array(Uint32Array.from(capture.selector0_words).buffer);
  const columnOf = (index: number): Float32Array => vec3.create(matrix[index], matrix[4 + index], matrix[8 + index]);
  for (const [axis, degrees] of [
    [vec3.create(0, 0, 1), yaw],
    [columnOf(1), pitch],
    [columnOf(0), roll],
  ] as const) {
    const [cosine, sine] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
    for (const index of [0, 1, 2]) {
      const old = columnOf(index);
      const [across, along] = [vec3.cross(axis, old), vec3.dot(axis, old) * (1 - cosine)];
      for (const row of [0, 1, 2]) matrix[4 * row + index] = old[row] * cosine + across[row] * sine + axis[row] * along;
    }
  }
  for (const row of [0, 1, 2]) matrix[4 * row + 3] += move[row];
  const words = [...new Uint32Array(matrix.buffer)];
  const inWorld = capture.effective_world_matrix_words && { effective_world_matrix_words: words };
  return {
    ...capture,
    selector0_words: words,
    ...inWorld,
    field_of_view_radians: capture.field_of_view_radians + (fov * Math.PI) / 180,
  };
}
