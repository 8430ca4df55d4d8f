import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import type { Size } from '../core/picture.ts';
import { sameSize, sizeText } from '../core/picture.ts';
import { buildFrame } from '../frame/build-frame.ts';
import type { Raster } from '../frame/frame.ts';
import { findMission } from '../mission/mission-paths.ts';
import { checkSampleFits, parseSample } from '../sample/saved-sample.ts';
import { isBundle } from './file-names.ts';
import { openGame } from './game.ts';
import type { GameOptions } from './options.ts';
import type { Still, Studio } from './studio.ts';

interface Recording extends Still {
  /** The rasteriser that a bundle was drawn with. */
  readonly raster?: Raster;
}

/** The frame of a bundle, which needs no game, or of a saved sample, which needs the files that it was taken from. */
export async function openRecording(
  path: string,
  options: GameOptions & { readonly size?: Size },
  studio: Studio,
): Promise<Recording> {
  if (isBundle(path)) {
    const { readBundle } = await import('./bundle-reader.ts');
    const { frame, facts, targets } = readBundle(readInput(path, 'bundleBytes'), path);
    if (options.size && !sameSize(options.size, frame))
      throw new InputError(`${path} is drawn at ${sizeText(frame)} only`);
    return { frame, facts, raster: targets?.raster, warnings: [] };
  }
  const sample = parseSample(readInput(path, 'recordBytes'), path);
  const game = await openGame(options, { input: path, mission: sample.mission.path });
  const previewRoots = sample.mission.previewRoots ?? undefined;
  const mission = studio.mission(game, findMission(game.folder, sample.mission.path), { previewRoots });
  checkSampleFits(sample, mission, path);
  return { ...buildFrame(mission, sample, options.size), warnings: mission.warnings };
}
