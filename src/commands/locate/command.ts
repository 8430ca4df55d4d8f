import { basename, join } from 'node:path';
import { ExitCode, type Failure, failureOf, InputError, worstOf } from '../../core/errors.ts';
import { ENDINGS } from '../../core/file-names.ts';
import { statsOf } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import { type Checked, checkInputs, checkOptions, type Given } from '../../core/options.ts';
import { changeFiles, type FileChange } from '../../core/write.ts';
import { FileSet, type Output, outputFolder, refuseCollisions } from '../../files/outputs.ts';
import { endingAmong, PICTURE_ENDINGS } from '../../image/formats.ts';
import { collectScreenshots, LOCATED_ENDINGS, type LooseScreenshot } from '../../source/loose-screenshots.ts';
import {
  caseOptionsOf,
  DEVICE_OPTIONS,
  filesReadBy,
  GAME_OPTIONS,
  MEASURE_OPTIONS,
  REDRAW_OPTIONS,
  SCENE_OPTIONS,
  SCREENSHOT_OPTIONS,
  VIEW_OPTIONS,
} from '../../source/options.ts';
import { shareOutJobs } from '../../worker/pool.ts';
import { JOB_OPTIONS, OUT_OPTIONS } from '../run-options.ts';
import { pool } from '../tasks.ts';
import type { LocateFinding } from './task.ts';

/** What the user may know of a screenshot's camera. */
export const ROUGH_CAMERA_OPTIONS = {
  eye: { ...VIEW_OPTIONS.eye, help: 'about where the camera of a screenshot stood, within 30 units' },
  lookAt: { ...VIEW_OPTIONS.lookAt, help: 'about what it looked at, within 45 degrees' },
  fov: { ...VIEW_OPTIONS.fov, help: "its horizontal field of view (default: the game's 1.3rad and 1.04rad)" },
};

export const LOCATE_OPTIONS = {
  ...GAME_OPTIONS,
  mission: { ...SCENE_OPTIONS.mission, help: "the screenshots' mission, by its path or its number in --list-missions" },
  save: { ...REDRAW_OPTIONS.save, help: 'a game that was saved where the screenshot was taken' },
  ...ROUGH_CAMERA_OPTIONS,
  atmosphereSeconds: {
    ...SCENE_OPTIONS.atmosphereSeconds,
    help: 'the position in the day schedule (default: it is fitted)',
  },
  masks: MEASURE_OPTIONS.masks,
  screenshotFit: {
    ...SCREENSHOT_OPTIONS.screenshotFit,
    help: "where the game's screen lies (default: it is searched for)",
  },
  rules: REDRAW_OPTIONS.rules,
  adapter: DEVICE_OPTIONS.adapter,
  ...OUT_OPTIONS,
  ...JOB_OPTIONS,
};

/** Each process holds its own model of the mission, and two stay within 1.5 GB. */
const USUAL_JOBS = 2;

export type LocateOptions = Given<typeof LOCATE_OPTIONS>;

export interface LocatedScreenshot extends LooseScreenshot {
  /** Null if it could not be searched. `failure` then says why. */
  readonly finding: LocateFinding | null;
  readonly failure: Failure | null;
  /** The capture that was written, if the camera is found. */
  readonly capture: string | null;
  /** Our frame beside and over the screenshot. */
  readonly picture: string | null;
}

export interface Located {
  readonly screenshots: readonly LocatedScreenshot[];
  readonly exitCode: ExitCode;
}

/** Finds the camera of each screenshot, given as files, folders or globs, and writes it as a capture. */
export async function locate(inputs: readonly string[], given: LocateOptions = {}): Promise<Located> {
  const options = checkOptions(LOCATE_OPTIONS, given);
  return locateAll(collectScreenshots(checkInputs(inputs), options.masks), options);
}

/** @param options checked already. One screenshot that cannot be read never stops the others. */
export async function locateAll(
  shots: readonly LooseScreenshot[],
  options: Checked<typeof LOCATE_OPTIONS>,
): Promise<Located> {
  if (!options.eye !== (options.lookAt === undefined))
    throw new InputError('a rough camera needs both --eye and --look-at');
  const own = caseOptionsOf(options);
  const out = outputFolder(options.out);
  const outputs = shots.map(({ name, path }): Output[] => [
    { path: join(out, name + ENDINGS.capture), kind: 'located' },
    { path: join(out, name + LOCATED_ENDINGS.copy + (endingAmong(PICTURE_ENDINGS, path) ?? '.png')), kind: 'picture' },
    { path: join(out, name + LOCATED_ENDINGS.sheet), kind: 'png' },
  ]);
  refuseCollisions(new FileSet([...shots.map(({ path }) => path), ...filesReadBy(own)]), outputs.flat());

  const jobs = shots.map(({ path }) => ({ path, options: own }));
  const screenshots = await pool.runAll('locate', jobs, {
    onProgress: options.onProgress,
    jobs: Math.min(shareOutJobs(shots.length, shots.length, options.jobs).jobs, options.jobs ?? USUAL_JOBS),
    onOutcome(outcome, index): LocatedScreenshot {
      const nothing = { ...shots[index], finding: null, failure: null, capture: null, picture: null };
      if ('failure' in outcome) return { ...nothing, ...outcome };
      const [capture, screenshot, picture] = outputs[index].map(({ path }) => path);
      const { finding, sheet, found } = outcome.value;
      const changes: FileChange[] = [{ path: picture, content: sheet }];
      if (found) {
        const content = formatRecord({ ...found.capture, native_frame_png: basename(screenshot) });
        changes.push({ path: capture, content, isStored: true }, { path: screenshot, content: found.screenshot });
      }
      const left = !found && statsOf(capture) ? [`${capture} is from an earlier run, and is left as it is`] : [];
      try {
        changeFiles(changes);
        const warnings = [...finding.warnings, ...left];
        return { ...nothing, finding: { ...finding, warnings }, picture, capture: found ? capture : null };
      } catch (error) {
        return { ...nothing, failure: failureOf(error) };
      }
    },
  });
  const codes = screenshots.map(
    ({ failure, capture }) => failure?.exitCode ?? (capture ? ExitCode.Done : ExitCode.Differences),
  );
  return { screenshots, exitCode: worstOf(codes) };
}
