/** The two ways in which this program stores a moment to draw it again. */
import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { buildFrame } from '../game/draw/build-frame.ts';
import { readBundle } from '../game/dump/bundle.ts';
import { withCockpit } from '../game/mission/cockpit.ts';
import { findMission } from '../game/mission/mission-paths.ts';
import { RULE_NAMES, ruleOf } from '../game/rules.ts';
import type { PendingSample } from '../game/sample/sample-schema.ts';
import { checkSampleFits, parseSample } from '../game/sample/saved-sample.ts';
import { openGame, readSave } from './game.ts';
import { cachedMission } from './missions.ts';
import type { CaseOptions } from './options.ts';
import { type Opener, reflectionExtentOf, type Source, wholeFrameSource } from './source.ts';

/** It needs no game. */
export function readBundleFile(path: string): Opener {
  const { frame, facts, targets } = readBundle(readInput(path, 'bundleBytes'), path);
  return {
    open: async (options) => ({ ...wholeFrameSource(path, { frame, facts }, options), raster: targets?.raster }),
  };
}

/** It needs the game files that it was taken from. */
export function readSampleFile(path: string): Opener {
  const stored = parseSample(readInput(path, 'recordBytes'), path);
  return { open: (options) => openSample(path, stored, options) };
}

async function openSample(path: string, stored: PendingSample, options: CaseOptions): Promise<Source> {
  const sample = { ...stored, rules: { ...stored.rules, ...options.rules } };
  const settled = RULE_NAMES.find(
    (name) => sample.rules[name] !== stored.rules[name] && (ruleOf(name).atLoad || ruleOf(name).atSample),
  );
  if (settled) {
    throw new InputError(
      `${path} is a finished moment, and was sampled with ${settled}=${stored.rules[settled]}; draw its capture to change that rule`,
    );
  }
  const game = await openGame(options, { input: path, mission: sample.mission.path });
  const previewRoots = sample.mission.previewRoots ?? undefined;
  const loaded = cachedMission(game, findMission(game.folder, sample.mission.path), {
    previewRoots,
    rules: sample.rules,
    save: readSave(options),
  });
  const mission = withCockpit(loaded, sample.viewer, sample.rules);
  checkSampleFits(sample, mission, path);
  const frames = [{ ...buildFrame(mission, sample, options.size, reflectionExtentOf(options)), sample }];
  return { frames, frameCount: 1, mission, warnings: mission.warnings, notes: [] };
}
