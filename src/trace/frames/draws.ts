import { remember } from '../../core/collections.ts';
import { f32, fromAxes, IDENTITY, type Mat4, mat4 } from '../../core/math.ts';
import { type Draw, plainLabel, type Stage, type TargetName, type View } from '../../frame/frame.ts';
import { type Pipeline, pipelineKey } from '../../frame/pipeline.ts';
import { UNKNOWN_TEXTURE } from '../../frame/recorded.ts';
import { type Rect, sameRect } from '../../image/picture.ts';
import type { Fault, Omissions } from '../counters.ts';
import { intersection } from '../device/machine.ts';
import type { DrawState, DrawStep, RenderedTexture } from '../device/steps.ts';
import { isProjected } from '../device/vertices.ts';
import { isPlane, type RecordedStage, translateState } from './draw-state.ts';
import { drawableStreams, meshOf } from './mesh.ts';
import { TextureDecoder, textureFaultOf, unreadable } from './textures.ts';

/** Where recorded draws go in a frame. */
export interface TargetRegion {
  readonly target: TargetName;
  /** The part of the recorded target that the frame's target is. */
  readonly rect: Rect;
}

const SECOND_TARGET = unreadable('it is a second render target, and a frame has only one beside the main one');

/** Makes the draws of one frame, which share their views, pipelines and textures. */
export class DrawMaker {
  /** Those that lack a state, a texture or its smaller levels. */
  readonly inexact = new Set<Draw>();
  readonly #offscreen: RenderedTexture | null;
  readonly #omissions: Omissions;
  readonly #textures: TextureDecoder;
  readonly #views = new Map<string, View>();
  readonly #pipelines = new Map<number, Pipeline>();

  constructor(where: string, offscreen: RenderedTexture | null, omissions: Omissions) {
    this.#offscreen = offscreen;
    this.#omissions = omissions;
    this.#textures = new TextureDecoder(where);
  }

  /** Null if there is nothing to draw. */
  make({ call, state, geometry }: DrawStep, pass: string, { target, rect }: TargetRegion): Draw | null {
    const streams = drawableStreams(geometry);
    if (typeof streams === 'string') return this.#skip(streams);
    const projected = isProjected(geometry.format);
    const { stages, faults, pipeline, ...shading } = translateState(state, geometry.format);
    const placed = placementOf(state, projected, rect);
    if (placed === null) return null;
    if (![...placed.view.clipFromWorld, ...placed.world].every(Number.isFinite))
      return this.#skip('a matrix is not finite');
    if (placed.world !== state.world && !projected && placed.view.clipPlane) {
      return this.#skip('they have a clip plane and a world matrix that projects');
    }

    const sets = stages.map(({ recordedSet }) => recordedSet);
    const mesh = meshOf(geometry, streams, sets, this.#omissions);
    if (mesh.indices.length === 0) return null;
    if (projected) for (let i = 0; i < mesh.positions.length; i++) mesh.positions[i] -= i % 3 < 2 ? rect[i % 3] : 0;
    const textureFaults = stages.map((stage) => this.#textureFaultOf(stage, target));
    const name = `view ${this.#views.size + 1}`;
    const draw: Draw = {
      target,
      pass,
      label: plainLabel(pass, `call ${call}`),
      view: remember(this.#views, JSON.stringify(placed.view), () => ({ name, ...placed.view })),
      world: placed.world,
      ...mesh,
      stages: stages.map((stage, i) => this.#stageOf(stage, textureFaults[i])),
      ...shading,
      pipeline: remember(this.#pipelines, pipelineKey(pipeline), () => pipeline),
    };
    for (const fault of [...faults, ...textureFaults]) {
      if (!fault) continue;
      this.#omissions.add(fault);
      this.inexact.add(draw);
    }
    return draw;
  }

  #skip(cause: string): null {
    this.#omissions.add({ counter: 'recording_draw_skipped', cause });
    return null;
  }

  #textureFaultOf(stage: RecordedStage, target: TargetName): Fault | null {
    const { texture } = stage;
    const isSecond =
      texture.kind === 'rendered' && (target === 'offscreen' || !isSamePicture(texture, this.#offscreen));
    return textureFaultOf(stage) ?? (isSecond ? SECOND_TARGET : null);
  }

  #stageOf({ texture, recordedSet: _, ...sampling }: RecordedStage, fault: Fault | null): Stage {
    if (texture.kind === 'lost' || fault?.counter === 'recording_texture_unreadable') {
      return { texture: UNKNOWN_TEXTURE, ...sampling };
    }
    return { texture: texture.kind === 'rendered' ? 'offscreen' : this.#textures.decode(texture), ...sampling };
  }
}

function isSamePicture(a: RenderedTexture, b: RenderedTexture | null): boolean {
  return a.canvas === b?.canvas && a.stepCount === b.stepCount && sameRect(a.rect, b.rect);
}

interface DrawTransform {
  readonly world: Mat4;
  readonly view: Omit<View, 'name'>;
}

/** Null if the viewport lies outside `rect`. */
function placementOf(state: DrawState, projected: boolean, rect: Rect): DrawTransform | null {
  const { world, viewport, clipPlanes } = state;
  const shown = intersection(viewport.rect, rect);
  if (shown[2] === 0 || shown[3] === 0) return null;
  const window = {
    ...(!sameRect(shown, rect) && {
      viewport: [shown[0] - rect[0], shown[1] - rect[1], shown[2], shown[3]] as const,
    }),
    depthRange: [viewport.minZ, viewport.maxZ] as const,
  };
  if (projected) return { world: IDENTITY, view: { clipFromWorld: IDENTITY, ...window, clipPlane: null } };

  // A frame's world matrices are affine. Any other becomes a part of the view.
  const isAffine = [3, 7, 11, 15].every((i) => world[i] === IDENTITY[i]);
  const matrices = [narrowing(viewport.rect, shown), state.projection, state.view, isAffine ? IDENTITY : world];
  const product = matrices.reduce((left, right) => mat4.multiply(left, right));
  const clipPlane = isPlane(clipPlanes[0]) ? clipPlanes[0] : null;
  return {
    world: isAffine ? world : IDENTITY,
    view: { clipFromWorld: Array.from(product, f32), ...window, clipPlane },
  };
}

/** From the clip space of a viewport to that of a part of it, so that everything stays on its pixel. */
function narrowing([x, y, width, height]: Rect, [partX, partY, partWidth, partHeight]: Rect): Mat4 {
  const shiftX = (2 * (x - partX) + width - partWidth) / partWidth;
  const shiftY = (2 * (partY - y) + partHeight - height) / partHeight;
  return fromAxes([width / partWidth, 0, 0], [0, height / partHeight, 0], [0, 0, 1], [shiftX, shiftY, 0]);
}
