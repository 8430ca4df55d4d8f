import { InputError } from '../../core/errors.ts';
import { boxAround } from '../../core/geometry.ts';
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
import { openSource, openStill } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { NOT_SENT, RecentTexels, withTexels } from './textures.ts';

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
  readonly notes: readonly string[];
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

const recent = new RecentTexels();

interface SentFrame extends Omit<RenderedFrame, 'dump'> {
  /** As JSON, which crosses sooner than the objects do. */
  readonly dump: string;
}

/** `held` are the hashes of the textures whose texels the caller has. */
export async function renderFrameTask({
  path,
  options,
  held,
}: SourceJob & { readonly held: ReadonlySet<string> }): Promise<SentFrame> {
  const still = await openStill(path, options);
  const drawing = options.image === false ? null : await draw(still, options);
  const used = new Map<string, Uint8Array>();
  const frame = withTexels(still.frame, (texels, hash) => {
    used.set(hash, texels);
    return held.has(hash) ? NOT_SENT : texels;
  });
  recent.add(used);
  return {
    frame,
    dump: JSON.stringify(drawing?.dump ?? dumpOf(still, null)),
    picture: drawing?.rendered.picture ?? null,
    warnings: still.warnings,
    notes: still.notes,
  };
}

export interface DrawJob {
  readonly frame: Frame;
  readonly options: DrawOptions;
  /** The hashes of the textures whose texels were not sent. */
  readonly omitted: ReadonlySet<string>;
}

/** Null if this process lacks texels that were not sent, as when it has replaced one that died. */
export async function drawFrameTask({ frame: sent, options, omitted }: DrawJob): Promise<Rendered | null> {
  const known = recent.all();
  if ([...omitted].some((hash) => !known.has(hash))) return null;
  const used = new Map<string, Uint8Array>();
  const frame = withTexels(sent, (texels, hash) => {
    // Texels that arrive are a part of their message, and would keep all of it in memory.
    const kept = (texels.length === 0 && omitted.has(hash) && known.get(hash)) || new Uint8Array(texels);
    used.set(hash, kept);
    return kept;
  });
  checkFrame(frame, 'the frame');
  recent.add(used);
  return (await drawPixels(frame, options)).rendered;
}
