import { InputError } from '../../core/errors.ts';
import { boxAround } from '../../core/geometry.ts';
import { formatRecord } from '../../core/json.ts';
import { column, f32, type Vec3 } from '../../core/math.ts';
import { checkFrame } from '../../frame/check-frame.ts';
import type { Frame } from '../../frame/frame.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import type { Dump } from '../../game/dump/schema.ts';
import { ObjectKind } from '../../game/formats/tma.ts';
import { posedSurfaces, worldPositions } from '../../game/mission/objects.ts';
import { type DrawOptions, drawPixels } from '../../gpu/drawing.ts';
import type { Rendered } from '../../gpu/rendered.ts';
import { draw } from '../../source/draw.ts';
import { openSource, openStill } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';

export interface SourceJob {
  readonly path: string | undefined;
  readonly options: CaseOptions;
}

export interface ObjectInfo {
  /** As in the dump, such as `s_tree_04 #7`. */
  readonly name: string;
  /** The name that the mission gives it; often empty. */
  readonly alias: string;
  readonly kind: string;
  readonly position: Vec3;
  /** Of the box around what is drawn of it, along the world's axes. Zeros when nothing is. */
  readonly size: Vec3;
}

export interface RenderedFrame {
  /** All that the device was given. A program may change it, and pass it to `drawFrame`. */
  readonly frame: Frame;
  readonly dump: Dump;
  /** Null with `image: false`. */
  readonly picture: Rendered['picture'] | null;
  readonly warnings: readonly string[];
}

export async function listObjectsTask({ path, options }: SourceJob): Promise<ObjectInfo[]> {
  const { mission } = await openSource(path, options);
  if (!mission) throw new InputError(`${path} is a finished frame, and has no mission to list the objects of`);
  const kinds = Object.keys(ObjectKind).map((kind) => kind.toLowerCase());
  return mission.objects.map((object, index) => {
    const { min, max } = boxAround(worldPositions(posedSurfaces(object, mission.initialPoses[index])));
    return {
      name: object.name,
      alias: object.source.name,
      kind: kinds[object.source.kind] ?? 'scenery',
      position: column(object.placement, 3).map(f32),
      size: max.map((value, axis) => f32(Math.max(0, value - min[axis]))),
    };
  });
}

export async function renderFrameTask({ path, options }: SourceJob): Promise<RenderedFrame> {
  const still = await openStill(path, options);
  const drawing = options.image === false ? null : await draw(still, options);
  return {
    frame: still.frame,
    dump: JSON.parse(formatRecord(drawing?.dump ?? dumpOf(still, null))),
    picture: drawing?.rendered.picture ?? null,
    warnings: still.warnings,
  };
}

export async function drawFrameTask({ frame, options }: { frame: Frame; options: DrawOptions }): Promise<Rendered> {
  checkFrame(frame, 'the frame');
  return (await drawPixels(frame, options)).rendered;
}
