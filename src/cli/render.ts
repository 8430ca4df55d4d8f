import { type Command, Option } from 'commander';
import { ExitCode, worstOf } from '../core/errors.ts';
import { readInput, statsOf } from '../core/files.ts';
import { decodeJson } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import type { RenderOptions } from '../run/render.ts';
import {
  addDrawFlags,
  addExample,
  addJobsFlag,
  addJsonFlag,
  addOutFlag,
  addSceneFlags,
  nonEmpty,
  optionsOf,
  repeatable,
  type SceneFlags,
  size,
  wholeNumber,
} from './flags.ts';
import { finish, noteWarnings } from './output.ts';
import { describeRendering, finishRendering } from './rendering.ts';

interface RenderFlags extends SceneFlags, Omit<RenderOptions, 'capture' | 'hideObjects'> {
  readonly legacyCameraCapture?: readonly string[];
  readonly listMissions?: boolean;
  readonly jobs?: number;
  readonly json?: boolean;
}

/** Rendering is the program's own action, so that upstream's command lines carry over. */
export function registerRender(program: Command): void {
  program
    .option(
      '--legacy-camera-capture <file...>',
      'a camera capture; several, a folder, a glob or a suite make a batch',
      repeatable,
    )
    .option('--size <WxH>', 'of a free flight (default: 1280x720)', size)
    .option('--fly <file>', 'a flight script', nonEmpty)
    .option('--frames <n>', 'more than one writes a numbered sequence', wholeNumber(1, LIMITS.frames))
    .option('--list-missions', "list the game's missions");
  addDrawFlags(addSceneFlags(program))
    .option('--no-image', 'write the dump alone; needs no GPU')
    .option('--save-sample', 'also write NAME.sample.json, for replay')
    .option('--save-capture', "also write the frame's camera as NAME.capture.json")
    .option('--bundle', 'also write NAME.bundle.zip, which replays without the game')
    .option('--readback-out <file>', "the last frame's raw RGBA bytes", nonEmpty)
    .option('--readback-sequence-out <dir>', "every frame's raw RGBA bytes; needs --control-clock-ms", nonEmpty)
    // Upstream's. Here no mission is ever simulated, and a validation error always fails.
    .addOption(new Option('--viewer').hideHelp())
    .addOption(new Option('--validation').hideHelp());
  addExample(
    addJsonFlag(addJobsFlag(addOutFlag(program))),
    '--root "C:\\Games\\Parkan" --legacy-camera-capture frame.json',
    '--demo --size 960x540 --atmosphere-seconds 500',
  ).action(run);
}

async function run(flags: RenderFlags, program: Command): Promise<void> {
  const { legacyCameraCapture: captures = [], listMissions, jobs, json, ...options } = optionsOf(flags);
  if (program.args.length > 0) {
    program.error(
      `error: "${program.args[0]}" is no command (see --help); a capture goes after --legacy-camera-capture`,
    );
  }
  if (listMissions) return printMissions(flags);
  if (captures.length === 0 && !(flags.mission || flags.fly || flags.demo || flags.root)) {
    program.error(
      'error: nothing to draw: give --legacy-camera-capture FILE, or --mission or --demo to fly free (see --help)',
    );
  }
  const { render, renderAll } = await import('../run/render.ts');
  if (!isBatch(captures)) return finishRendering(await render({ ...options, capture: captures[0] }), json);

  const outcomes = await renderAll(captures, { ...options, jobs });
  noteWarnings(outcomes.flatMap((outcome) => ('failure' in outcome ? [] : outcome.warnings)));
  const lines = outcomes.map((outcome) =>
    'failure' in outcome ? `error: ${outcome.name}: ${outcome.failure.message}` : describeRendering(outcome),
  );
  const codes = outcomes.map((outcome): ExitCode => ('failure' in outcome ? outcome.failure.exitCode : ExitCode.Done));
  finish({ value: outcomes, text: lines.join('\n'), exitCode: worstOf(codes) }, json);
}

function isBatch(captures: readonly string[]): boolean {
  return captures.length > 1 || captures.some((path) => /[*?]/.test(path) || holdsMany(path));
}

/** A folder or a suite. Loading the batch modules to ask them would slow every single capture. */
function holdsMany(path: string): boolean {
  const stats = statsOf(path);
  if (!stats || stats.isDirectory()) return stats !== undefined;
  const value = decodeJson(readInput(path, 'jsonBytes'), path);
  return typeof value === 'object' && value !== null && 'cases' in value;
}

async function printMissions(flags: RenderFlags): Promise<void> {
  const [{ openGame }, { listMissions }] = await Promise.all([
    import('../run/game.ts'),
    import('../game/mission/mission-paths.ts'),
  ]);
  const missions = listMissions((await openGame(flags)).folder);
  finish({ value: missions, text: missions.map((path, i) => `${i + 1}  ${path}`).join('\n') }, flags.json);
}
