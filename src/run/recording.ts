import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import type { Raster } from '../frame/frame.ts';
import { buildFrame } from '../game/draw/build-frame.ts';
import { findMission } from '../game/mission/mission-paths.ts';
import { checkSampleFits, parseSample } from '../game/sample/saved-sample.ts';
import { type Size, sameSize, sizeText } from '../image/picture.ts';
import { isBundle } from './file-names.ts';
import { openGame } from './game.ts';
import type { SceneOptions } from './options.ts';
import type { Still, Studio } from './studio.ts';

type Recording = Still & {
  /** The rasteriser that a bundle was drawn with. */
  readonly raster?: Raster;
};

/** A recording has settled these, and would ignore them. */
const SETTLED = [
  'mission',
  'atmosphereSeconds',
  'controlClockMs',
  'seed',
  'hideObjects',
  'previewRoots',
  'staticAnimationFrame',
  'staticMaterialPhase',
  'animationFps',
] as const;

/** The frame of a bundle, which needs no game, or of a saved sample, which needs the files that it was taken from. */
export async function openRecording(
  path: string,
  options: SceneOptions & { readonly size?: Size },
  studio: Studio,
): Promise<Recording> {
  if (SETTLED.some((option) => options[option] !== undefined)) {
    throw new InputError(`${path} is a finished moment: flags that change the scene or its clocks do not apply to it`);
  }
  if (isBundle(path)) {
    const { readBundle } = await import('../frame/bundle-reader.ts');
    const { frame, facts, targets } = readBundle(readInput(path, 'bundleBytes'), path);
    if (options.size && !sameSize(options.size, frame))
      throw new InputError(`${path} is drawn at ${sizeText(frame)} only`);
    return { frame, facts, raster: targets?.raster, inputs: [path], warnings: [] };
  }
  const sample = parseSample(readInput(path, 'recordBytes'), path);
  const game = await openGame(options, { input: path, mission: sample.mission.path });
  const previewRoots = sample.mission.previewRoots ?? undefined;
  const mission = studio.mission(game, findMission(game.folder, sample.mission.path), { previewRoots });
  checkSampleFits(sample, mission, path);
  return { ...buildFrame(mission, sample, options.size), inputs: [path], warnings: mission.warnings };
}
