/** Draws a case again with other options, for the searches: `--explain`, `--fit-atmosphere` and `--try`. */
import { isDeepStrictEqual } from 'node:util';
import type { Prefetcher } from '../core/prefetcher.ts';
import type { PixelOwner } from '../explain/clues.ts';
import type { CameraFacts } from '../frame/dump.ts';
import { applyEdits } from '../frame/edits.ts';
import { type Frame, readsOffscreen } from '../frame/frame.ts';
import type { Sampling } from '../frame/sampling.ts';
import { drawAntialiased } from '../gpu/antialiasing.ts';
import { drawPixels } from '../gpu/drawing.ts';
import type { Rendered } from '../gpu/rendered.ts';
import type { Picture } from '../image/picture.ts';
import { editsOf } from '../source/edited.ts';
import type { Input, Still } from '../source/input.ts';
import type { CaseOptions } from '../source/options.ts';

/** The trials that are kept for another look have at most this many pixels together. A pixel takes 12 bytes. */
const PIXELS_KEPT = 6e6;
const MAX_TRIALS_KEPT = 8;
const THUMBNAIL_WIDTH = 128;
const THUMBNAIL_REFLECTION = 64;

interface TrialOptions extends CaseOptions {
  readonly sampling?: Sampling;
}

export interface TrialRequest {
  readonly options: TrialOptions;
  /** A small picture, the picture, or the picture with its `SceneBuffers`. */
  readonly detail: 'thumbnail' | 'picture' | 'buffers';
}

/** What is known of each pixel beside its colour. */
export interface SceneBuffers extends Pick<Rendered, 'depth' | 'owners'> {
  readonly camera: CameraFacts | null;
  /** That of the world's view. */
  readonly depthRange: readonly [number, number];
  /** What `owners` index. */
  readonly draws: readonly PixelOwner[];
}

/** Plain data, so that another process can have drawn it. */
export interface TrialResult {
  readonly picture: Picture;
  readonly buffers?: SceneBuffers;
}

/** Other processes, which draw the trials of one scene ahead of the search. */
type TrialHelpers = Prefetcher<TrialRequest, TrialResult>;

interface KeptTrial {
  /** Of all the options that gave it. */
  readonly keys: Set<string>;
  readonly detail: TrialRequest['detail'];
  /** Unknown if a helper built it. */
  readonly frame?: Frame;
  readonly sampling?: Sampling;
  readonly result: TrialResult;
}

/** The same in whatever order options and rules were given. */
export function trialKeyOf(request: TrialRequest | CaseOptions): string {
  return JSON.stringify(request, (_, value) => (value?.constructor === Object ? Object.entries(value).sort() : value));
}

/** All that trials need of an `Input`. */
export type TrialScene = Pick<Input, 'still'>;

/** The trials of one scene. It makes no dump, and draws no frame that equals one of the last few. */
export class Trials<Scene extends TrialScene = Input> {
  readonly scene: Scene;
  readonly #helpers: TrialHelpers | undefined;
  /** The case's own frame, which most rules leave as it is. */
  #first: KeptTrial | undefined;
  /** The least recently used comes first. */
  readonly #recent = new Set<KeptTrial>();
  /** The last frame that was built, before its edits, since many trials differ in nothing else. */
  #unedited: { readonly key: string; readonly still: Still } | undefined;

  constructor(scene: Scene, helpers?: TrialHelpers) {
    this.scene = scene;
    this.#helpers = helpers;
  }

  /** Hands over the frame that the case itself has drawn, with attribution. */
  setFirst(options: CaseOptions, still: Still, rendered: Rendered): void {
    const result = { picture: rendered.picture, buffers: buffersOf(still, rendered) };
    this.#first = { keys: new Set([trialKeyOf(options)]), detail: 'buffers', frame: still.frame, result };
  }

  /** A hint of what `draw` will be asked for next, in order. */
  prefetch(requests: readonly TrialRequest[]): void {
    this.#helpers?.hint(requests.filter((request) => !this.#keptFor(request)));
  }

  /** @param built the request's frame, if the caller has it already */
  async draw(request: TrialRequest, built?: Still): Promise<TrialResult> {
    const trial = this.#keptFor(request) ?? (await this.#obtain(request, built));
    trial.keys.add(trialKeyOf(request.options));
    if (trial !== this.#first && trial.detail !== 'thumbnail') this.#keep(trial);
    // A picture that equals the case's own is that very object, whoever has drawn it, since callers go by identity.
    const own = this.#first?.result.picture;
    const isOwn = own && Buffer.compare(own.pixels, trial.result.picture.pixels) === 0;
    return isOwn ? { ...trial.result, picture: own } : trial.result;
  }

  /** The frame of a trial. Its facts do not list the edits. */
  async build({ edits = [], sampling: _, ...options }: TrialOptions): Promise<Still> {
    const key = trialKeyOf(options);
    const still = this.#unedited?.key === key ? this.#unedited.still : await buildTrial(this.scene, options);
    this.#unedited = { key, still };
    return edits.length > 0 ? { ...still, frame: applyEdits(still.frame, editsOf(edits)) } : still;
  }

  async #obtain(request: TrialRequest, built: Still | undefined): Promise<KeptTrial> {
    const { options } = request;
    const prefetched = await this.#helpers?.take(request);
    if (prefetched) return { keys: new Set(), detail: request.detail, result: prefetched };
    const still = built ?? (await this.build(options));
    const { frame } = still;
    const { sampling } = options;
    const isEqual = (kept: KeptTrial): boolean => kept.sampling === sampling && isDeepStrictEqual(kept.frame, frame);
    const equal = this.#keptWith(request.detail).find(isEqual);
    // Buffers are dear to send and cheap to draw, and `--explain` may ask for them once it has seen the picture.
    const detail = request.detail === 'picture' && this.#first ? 'buffers' : request.detail;
    return equal ?? { keys: new Set(), detail, frame, sampling, result: await drawTrial(still, { options, detail }) };
  }

  /** Those that have at least this detail. */
  #keptWith(detail: TrialRequest['detail']): KeptTrial[] {
    const kept = [...(this.#first ? [this.#first] : []), ...this.#recent];
    return kept.filter((trial) => trial.detail === detail || detail === 'picture');
  }

  #keptFor({ options, detail }: TrialRequest): KeptTrial | undefined {
    const key = trialKeyOf(options);
    return this.#keptWith(detail).find(({ keys }) => keys.has(key));
  }

  #keep(trial: KeptTrial): void {
    const { width, height } = trial.result.picture;
    const count = Math.min(Math.ceil(PIXELS_KEPT / (width * height)), MAX_TRIALS_KEPT);
    this.#recent.delete(trial);
    this.#recent.add(trial);
    for (const oldest of [...this.#recent].slice(0, -count)) this.#recent.delete(oldest);
  }
}

/** It has only the part of the reflection that water reads, which gives the same picture. */
export function buildTrial(scene: TrialScene, options: CaseOptions): Promise<Still> {
  return scene.still({ ...options, wholeReflection: undefined });
}

export async function drawTrial(still: Still, { options, detail }: TrialRequest): Promise<TrialResult> {
  const device = {
    adapter: options.adapter,
    raster: options.raster ?? still.raster,
    attribution: detail === 'buffers',
  };
  const frame = detail === 'thumbnail' ? thumbnailOf(still.frame) : still.frame;
  const rendered = options.sampling
    ? await drawAntialiased(frame, options.sampling, device)
    : (await drawPixels(frame, device)).rendered;
  return { picture: rendered.picture, ...(detail === 'buffers' && { buffers: buffersOf(still, rendered) }) };
}

function buffersOf({ frame, facts }: Still, { depth, owners }: Pick<Rendered, 'depth' | 'owners'>): SceneBuffers {
  const world = frame.draws.find(({ target, view }) => target === 'main' && view.name === 'world');
  const draws = frame.draws.map(({ pass, label, stages }) => ({
    pass,
    object: label.object,
    material: label.material,
    isReflective: readsOffscreen({ stages }),
  }));
  return { depth, owners, camera: facts.camera, depthRange: world?.view.depthRange ?? [0, 1], draws };
}

/** The game's views are matrices, which hold at any size. */
function thumbnailOf(frame: Frame): Frame {
  const scale = Math.min(1, THUMBNAIL_WIDTH / frame.width);
  const [width, height] = [frame.width, frame.height].map((side) => Math.max(1, Math.round(scale * side)));
  const side = THUMBNAIL_REFLECTION;
  return {
    ...frame,
    width,
    height,
    offscreen: frame.offscreen && { width: side, height: side, colorFormat: frame.offscreen.colorFormat },
  };
}
