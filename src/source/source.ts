import { InputError } from '../core/errors.ts';
import type { DescribedFrame } from '../frame/dump.ts';
import type { Frame, Raster } from '../frame/frame.ts';
import { recordedFactsOf } from '../frame/recorded.ts';
import type { Capture } from '../game/camera/capture.ts';
import type { ReflectionExtent } from '../game/draw/build-frame.ts';
import type { GameFacts } from '../game/dump/dump.ts';
import type { Mission } from '../game/mission/mission.ts';
import type { PendingSample } from '../game/sample/sample-schema.ts';
import { sameSize, sizeText } from '../image/picture.ts';
import type { CaseOptions } from './options.ts';

export interface SourceFrame extends DescribedFrame<GameFacts> {
  /** The moment that it was built from. A frame that was stored whole has none. */
  readonly sample?: PendingSample;
  /** The frame before any `--edit`, where there is one. */
  readonly unedited?: Frame;
}

/** Whatever the user named, once it is open: the frames that it gives. */
export interface Source {
  readonly frameCount: number;
  /** Builds each frame when it is asked for. It can be gone through once. */
  readonly frames: Iterable<SourceFrame>;
  readonly warnings: readonly string[];
  /** Worth a line, and no cause for worry. */
  readonly notes: readonly string[];
  readonly mission?: Mission;
  /** The rasteriser that it was first drawn with. */
  readonly raster?: Raster;
}

/** A bundle is opened to be looked into, so it holds all that the game draws. */
export function reflectionExtentOf({ wholeReflection, bundle }: CaseOptions): ReflectionExtent {
  return wholeReflection || bundle ? 'whole' : 'read';
}

/** A file that gives frames, once it is read. */
export interface Opener {
  /** The camera, for a file that holds one and no frame. Other options then draw another scene. */
  readonly capture?: Capture;
  open(options: CaseOptions): Promise<Source>;
}

/** For a frame that was stored whole, and so has one size. */
export function wholeFrameSource(path: string, described: DescribedFrame, { size }: CaseOptions): Source {
  if (size && !sameSize(size, described.frame))
    throw new InputError(`${path} is drawn at ${sizeText(described.frame)} only`);
  return { frames: [described], frameCount: 1, warnings: [], notes: [] };
}

/** `consequence` is what cannot be done without one. */
export function noCameraError(path: string | undefined, described: DescribedFrame, consequence: string): InputError {
  const cause = recordedFactsOf(described)?.whyNoCamera;
  return new InputError(`${path} does not show where its camera stood${cause ? ` (${cause})` : ''}, so ${consequence}`);
}
