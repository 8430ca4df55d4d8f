import { checkLimit, LIMITS } from '../../core/limits.ts';
import { fits, type Rect, sameSize } from '../../image/picture.ts';
import { Omissions } from '../counters.ts';
import type { DrawStep, FrameSteps, RecordedCanvas, RecordedStep, RenderedTexture, TextureSnapshot } from './steps.ts';
import { Caps, type DirectDrawSurface, lost } from './surface.ts';
import { triangleCountOf } from './vertices.ts';

const NESTED_TARGET = lost('it is a render target that is read while another is drawn');

/** Collects the steps of the frame that is being drawn. */
export class OpenFrame {
  readonly omissions = new Omissions();
  drawCount = 0;
  /** The pixels in the largest viewport that a draw has had. */
  drawnArea = 0;
  /** Whether `EndScene` has come since the last draw. */
  isSceneEnded = false;
  readonly #fileName: string;
  readonly #number: number;
  readonly #firstCall: number;
  readonly #canvases = new Map<DirectDrawSurface, RecordedCanvas>();
  /** Those that some texture shows, and so may outlive this frame. */
  readonly #shown = new Set<RecordedCanvas>();
  readonly #textures = new Set<TextureSnapshot>();
  readonly #lastDraws = new Map<RecordedCanvas, DrawStep>();
  #lastDrawn: RecordedCanvas | null = null;
  #stepCount = 0;
  #triangleCount = 0;
  #bytes = 0;

  constructor(fileName: string, number: number, firstCall: number) {
    this.#fileName = fileName;
    this.#number = number;
    this.#firstCall = firstCall;
  }

  add(target: DirectDrawSurface, step: RecordedStep): void {
    const canvas = this.#canvases.get(target) ?? this.#newCanvas(target);
    canvas.steps.push(step);
    canvas.width = target.width;
    canvas.height = target.height;
    this.#check('recordingFrameDraws', ++this.#stepCount, 'the number of draws');
    if (target.caps & Caps.Texture) target.replace(this.rendered(target, target.rect) as RenderedTexture);
    if (step.kind === 'draw') this.#count(canvas, step);
  }

  lastDrawOn(target: DirectDrawSurface): DrawStep | undefined {
    const canvas = this.#canvases.get(target);
    return canvas && this.#lastDraws.get(canvas);
  }

  /** What has been drawn to a part of a target so far. Null if this frame has not touched it. */
  rendered(target: DirectDrawSurface, rect: Rect): RenderedTexture | null {
    const canvas = this.#canvases.get(target);
    if (!canvas) return null;
    this.#shown.add(canvas);
    const { format, steps } = canvas;
    return { kind: 'rendered', canvas, stepCount: steps.length, rect, format, isStretched: false };
  }

  /** Follows a copy of one whole target to another of its size. False if it is not such a copy. */
  move(source: DirectDrawSurface, target: DirectDrawSurface): boolean {
    const canvas = this.#canvases.get(source);
    if (!canvas || !sameSize(source, target)) return false;
    this.#canvases.delete(source);
    this.#canvases.set(target, canvas);
    return true;
  }

  /** `rect` is the part of `shown` that reaches the screen, if not all. */
  finish(shown: DirectDrawSurface | null, rect: Rect | undefined, lastCall: number): FrameSteps {
    const canvases = [...new Set([...this.#canvases.values(), ...(this.#lastDrawn ? [this.#lastDrawn] : [])])];
    const steps = new Map([...canvases, ...this.#shown].map((canvas) => [canvas, canvas.steps]));
    // Otherwise each frame's targets could keep those of the frame before alive, back to the first.
    for (const canvas of this.#shown) canvas.steps = canvas.steps.map(withoutRenderedTextures);
    const presented = shown && this.#canvases.get(shown);
    // A window may be smaller than the target that was made for it.
    if (presented && rect?.[0] === 0 && rect[1] === 0 && rect[2] > 0 && rect[3] > 0 && fits(rect, presented)) {
      [, , presented.width, presented.height] = rect;
    }
    const main = presented && this.#lastDraws.has(presented) ? presented : (this.#lastDrawn ?? presented ?? null);
    if (shown && main && main !== presented) {
      this.omissions.addTarget('the one that was drawn last stands for the one that is shown');
    }
    return {
      number: this.#number,
      firstCall: this.#firstCall,
      lastCall,
      main,
      canvases,
      steps,
      drawCount: this.drawCount,
      triangleCount: this.#triangleCount,
      omissions: this.omissions,
    };
  }

  #newCanvas(target: DirectDrawSurface): RecordedCanvas {
    const { width, height, format, depthBuffer } = target;
    const canvas = { width, height, format, depthFormat: depthBuffer?.format ?? null, steps: [] };
    if (target.isSizeAssumed) this.omissions.addTarget('its size is not recorded, and is taken from the viewport');
    this.#canvases.set(target, canvas);
    return canvas;
  }

  #count(canvas: RecordedCanvas, draw: DrawStep): void {
    const { geometry, state } = draw;
    const [, , width, height] = state.viewport.rect;
    this.drawnArea = Math.max(this.drawnArea, Math.min(width, canvas.width) * Math.min(height, canvas.height));
    this.isSceneEnded = false;
    this.#lastDraws.set(canvas, draw);
    this.#lastDrawn = canvas;
    this.drawCount++;
    this.#triangleCount += triangleCountOf(geometry);
    this.#bytes += geometry.byteLength;
    for (const { texture } of state.stages) {
      if (texture?.kind !== 'stored' || this.#textures.has(texture)) continue;
      this.#textures.add(texture);
      // As they will be in a frame: four bytes a texel, and a third more for the smaller levels.
      this.#bytes += Math.ceil((texture.levels.length > 1 ? 16 / 3 : 4) * texture.width * texture.height);
    }
    this.#check('recordingFrameTriangles', this.#triangleCount, 'the number of triangles');
    this.#check('recordingFrameBytes', this.#bytes, 'the size of its vertices and texels in bytes');
  }

  #check(limit: keyof typeof LIMITS, value: number, what: string): void {
    if (value > LIMITS[limit]) checkLimit(limit, value, `${this.#fileName}, frame ${this.#number}: ${what}`);
  }
}

function withoutRenderedTextures(step: RecordedStep): RecordedStep {
  if (step.kind !== 'draw' || step.state.stages.every(({ texture }) => texture?.kind !== 'rendered')) return step;
  const stages = step.state.stages.map((stage) =>
    stage.texture?.kind === 'rendered' ? { ...stage, texture: NESTED_TARGET } : stage,
  );
  return { ...step, state: { ...step.state, stages } };
}
