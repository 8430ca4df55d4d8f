import { CAMERAS_OPTIONS, cameras } from '../commands/cameras/command.ts';
import { CHECK_OPTIONS, type CheckOptions, check } from '../commands/check/command.ts';
import { COMPARE_OPTIONS, compare } from '../commands/compare/command.ts';
import { writeDemo } from '../commands/demo.ts';
import { DIFF_OPTIONS, diff } from '../commands/diff/command.ts';
import { doctor } from '../commands/doctor/command.ts';
import { INSPECT_OPTIONS, inspect } from '../commands/inspect/command.ts';
import { LOCATE_OPTIONS, locate } from '../commands/locate/command.ts';
import { locatedText } from '../commands/locate/text.ts';
import { listFrames, survey } from '../commands/recording.ts';
import { RENDER_OPTIONS, render, renderAll, replay } from '../commands/render/command.ts';
import { JOIN_OPTIONS, report } from '../commands/report.ts';
import { PROGRESS_OPTIONS } from '../commands/run-options.ts';
import { listMissions, listObjects } from '../commands/session/command.ts';
import { contactSheetPath, VERIFY_OPTIONS, verify } from '../commands/verify/command.ts';
import { InputError } from '../core/errors.ts';
import { linkStatsOf } from '../core/files.ts';
import { isFolder } from '../core/folders.ts';
import { flagName, listOf, type Option, type OptionTable, option, path, toggle } from '../core/options.ts';
import type { Job } from '../report/terms.ts';
import { identify } from '../source/kinds.ts';
import { FRAME_OPTIONS, GAME_OPTIONS, RECORDING_OPTIONS, VIEW_OPTIONS } from '../source/options.ts';
import type { Printout } from './output.ts';
import {
  batchPrintout,
  camerasPrintout,
  doctorPrintout,
  framesPrintout,
  inspectionPrintout,
  missionsPrintout,
  objectsPrintout,
  renderAllPrintout,
  renderPrintout,
  rulesPrintout,
  surveyPrintout,
} from './printouts.ts';
import { verificationText } from './verify-text.ts';

/** The library checks them. */
type Flags = Readonly<Record<string, never>>;

export interface CliCommand {
  /** It fits one line of the list of commands. */
  readonly summary: string;
  /** Commander's notation, and the help of each. */
  readonly args?: Readonly<Record<string, string>>;
  readonly options?: OptionTable;
  /** The names of the options that its help lists first. */
  readonly common?: readonly string[];
  readonly examples: readonly string[];
  /** For a command whose last verdict must go even if its command line is refused. */
  readonly verdict?: Job | 'report';
  run(args: readonly string[], flags: Flags): Promise<Printout>;
}

const RECORDING_FLAGS = {
  listFrames: option('--list-frames', toggle, "list a recording's frames"),
  survey: option('--survey', toggle, 'print a summary of a recording that is safe to publish'),
};

const CASES = { '<inputs...>': 'captures, samples, bundles, recordings, folders, globs or suites' };

/** The first is also the program's own action, so that upstream's command lines carry over. */
export const COMMANDS: Readonly<Record<string, CliCommand>> = {
  render: {
    summary: 'draw a capture, a view or a flight, and write its picture and dump',
    args: {
      '[inputs...]':
        'a capture, sample, bundle, recording, draw list or flight script; several, a folder, a glob or a suite make a batch',
    },
    options: {
      captures: option('--legacy-camera-capture <file...>', listOf(path), 'the same as the arguments'),
      listMissions: option('--list-missions', toggle, "list the game's missions"),
      listObjects: option('--list-objects', toggle, "list the mission's objects, with kind, position and size"),
      listRules: option('--list-rules', toggle, 'list the rules that --rule can set'),
      ...RECORDING_FLAGS,
      ...RENDER_OPTIONS,
    },
    common: ['root', 'demo', 'mission', 'view', 'lookAt', 'size', 'out'],
    examples: [
      'frame.json --root "C:\\Games\\Parkan"',
      '--demo --look-at walker --orbit 90 --save-capture',
      '--demo --top-down --size 1024x1024',
      '--demo --size 960x540 --atmosphere-seconds 500',
    ],
    run: runRender,
  },
  replay: {
    summary: 'draw a saved sample, a bundle, a recording or a draw list',
    args: { '<file>': 'NAME.sample.json, which needs its game, or NAME.bundle.zip or NAME.trace, which do not' },
    options: { ...RECORDING_FLAGS, ...RECORDING_OPTIONS, ...RENDER_OPTIONS },
    common: ['root', 'frame', 'bundle', 'listFrames', 'survey', 'out'],
    examples: ['out/noon.bundle.zip --out again', 'game.trace --survey', 'game.trace --frame 120 --bundle'],
    run: async ([file], flags) => listingOf([file], flags) ?? renderPrintout(await replay(file, flags)),
  },
  cameras: {
    summary: 'write captures that show every mission, for use as goldens',
    options: CAMERAS_OPTIONS,
    common: ['root', 'demo', 'mission', 'size', 'out', 'prune'],
    examples: ['--root "C:\\Games\\Parkan" --out shots', '--demo --out shots --size 1280x720'],
    run: async (_, flags) => camerasPrintout(await cameras(flags)),
  },
  check: {
    summary: 'hold frames to their goldens, and say what changed',
    args: CASES,
    options: CHECK_OPTIONS,
    common: ['golden', 'update', 'accept', 'root', 'only'],
    examples: ['captures --golden golden --update', 'suite.json --golden golden --junit junit.xml'],
    verdict: 'check',
    run: async (inputs, flags) => batchPrintout(await check(inputs, flags as Flags & CheckOptions)),
  },
  locate: {
    summary: 'find the camera that a screenshot was taken with',
    args: { '<screenshots...>': 'pictures, folders or globs' },
    options: LOCATE_OPTIONS,
    common: ['root', 'demo', 'mission', 'save'],
    examples: [
      'shot.jpg --root "C:\\Games\\Parkan" --mission 3',
      'shot.png --root "C:\\Games\\Parkan" --save slot7.sav',
      'shot.jpg --demo --eye 700,480,45 --look-at generator',
    ],
    async run(inputs, flags) {
      const located = await locate(inputs, flags);
      const { screenshots, exitCode } = located;
      const warnings = screenshots.flatMap(({ finding }) => finding?.warnings ?? []);
      return { value: located, text: screenshots.map(locatedText).join('\n'), warnings, exitCode };
    },
  },
  compare: {
    summary: "say why the game's screenshots or recordings differ from our frames",
    args: { '<inputs...>': 'screenshots, captures, recordings, folders, globs or suites' },
    options: COMPARE_OPTIONS,
    common: ['root', 'mission', 'save', 'explain', 'masks', 'candidate'],
    examples: [
      'shot.jpg --root "C:\\Games\\Parkan" --mission 3 --explain',
      'shots --root "C:\\Games\\Parkan" --mask hud:cockpit',
      'game.trace --root "C:\\Games\\Parkan" --mission 3',
      'shots --candidate mine --baseline out/compare',
    ],
    verdict: 'compare',
    run: async (inputs, flags) => batchPrintout(await compare(inputs, flags)),
  },
  diff: {
    summary: 'say how two pictures, frames, draw lists or folders differ',
    args: { '<a>': 'what is expected', '<b>': 'what is held to it' },
    options: DIFF_OPTIONS,
    common: ['root', 'explain', 'masks', 'maxMeanError'],
    examples: [
      'old/noon.frame.json new/noon.frame.json',
      'golden out --max-difference 1',
      'ours.bundle.zip game.trace',
    ],
    verdict: 'diff',
    run: async ([a, b], flags) => batchPrintout(await diff(a, b, flags)),
  },
  report: {
    summary: 'join the shards of a check, compare or diff into one report',
    args: { '<results...>': 'results.json files, or folders that hold them' },
    options: JOIN_OPTIONS,
    examples: ['shards --markdown summary.md --junit junit.xml'],
    verdict: 'report',
    run: async (inputs, flags) => batchPrintout(await report(inputs, flags)),
  },
  inspect: {
    summary: 'open a frame as a page, list its draws, or explain a pixel',
    args: {
      '[file]': 'a capture, sample, bundle, recording or draw list; without one, the view that render gives',
      '[other]': 'a second frame, which --html and --list compare with the first',
    },
    options: INSPECT_OPTIONS,
    common: ['root', 'html', 'list', 'pixel'],
    examples: [
      'captures/noon.json --html',
      'before.bundle.zip after.bundle.zip --html',
      'captures/noon.json --pixel 480,300',
      'out/noon.bundle.zip --until 400 --picture color,depth',
    ],
    async run([file, other], flags) {
      if (file !== undefined && 'file' in flags)
        throw new InputError('name the file as an argument or with --legacy-camera-capture, not both');
      return inspectionPrintout(await inspect({ file, other, ...flags }));
    },
  },
  verify: {
    summary: 'load every mission of an install, and report what is wrong',
    options: VERIFY_OPTIONS,
    common: ['root', 'contactSheet'],
    examples: ['--root "C:\\Games\\Parkan" > report.txt'],
    async run(_, flags) {
      const result = await verify(flags);
      const pointer = result.hasContactSheet ? `wrote ${contactSheetPath(flags)}` : undefined;
      return { value: result, text: verificationText(result), pointer, exitCode: result.exitCode };
    },
  },
  demo: {
    summary: 'write the built-in game and its captures to disk',
    args: { '<dir>': 'a new or empty folder' },
    examples: ['my-game'],
    async run([folder]) {
      const files = await writeDemo(folder);
      return { value: { folder, files }, text: `wrote ${files.length} files to ${folder}`, isRoutine: true };
    },
  },
  doctor: {
    summary: 'test each graphics adapter, and say what to install',
    examples: [''],
    run: async () => doctorPrintout(await doctor()),
  },
};

/** A flag that makes `render` or `replay` tell something, and draw nothing. */
interface Listing {
  /** The options that it uses. Any other would be dropped in silence, and so is refused. */
  readonly takes: OptionTable;
  /** How many files it takes, at least and at most. */
  readonly files: readonly [number, number];
  run(file: string, flags: Flags): Promise<Printout>;
}

const LISTINGS: Readonly<Record<string, Listing>> = {
  survey: {
    takes: PROGRESS_OPTIONS,
    files: [1, 1],
    run: async (file, flags) => surveyPrintout(await survey(file, flags)),
  },
  listFrames: {
    takes: PROGRESS_OPTIONS,
    files: [1, 1],
    run: async (file, flags) => framesPrintout(await listFrames(file, flags)),
  },
  listRules: { takes: {}, files: [0, 0], run: async () => rulesPrintout() },
  listMissions: {
    takes: GAME_OPTIONS,
    files: [0, 0],
    run: async (_, flags) => missionsPrintout(await listMissions(flags)),
  },
  listObjects: {
    takes: FRAME_OPTIONS,
    files: [0, 1],
    run: async (capture, flags) => objectsPrintout(await listObjects({ ...flags, capture })),
  },
};

function listingOf(inputs: readonly string[], flags: Flags): Promise<Printout> | undefined {
  const name = Object.keys(LISTINGS).find((each) => each in flags);
  if (name === undefined) return undefined;
  const { takes, files, run } = LISTINGS[name];
  const flagOf = (each: string): string => flagName(COMMANDS.render.options?.[each] as Option);
  const idle = Object.keys(flags).find((each) => each !== name && each !== 'onProgress' && !(each in takes));
  if (idle) throw new InputError(`${flagOf(name)} does not use ${flagOf(idle)}; give that in a run of its own`);
  if (inputs.length < files[0] || inputs.length > files[1])
    throw new InputError(
      `${flagOf(name)} takes ${['no file', 'one file at most', 'one recording'][files[0] + files[1]]}`,
    );
  return run(inputs[0], only(takes, flags));
}

function only(table: OptionTable, flags: Flags): Flags {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => name in table));
}

async function runRender(args: readonly string[], flags: Flags): Promise<Printout> {
  const { captures = [], ...options } = flags;
  const inputs = [...args, ...captures];
  const listing = listingOf(inputs, options);
  if (listing) return listing;
  const scene = only({ ...FRAME_OPTIONS, ...VIEW_OPTIONS, fly: RENDER_OPTIONS.fly }, options);
  if (inputs.length === 0 && Object.keys(scene).length === 0) {
    throw new InputError('nothing to draw: give a capture, or --mission or --demo for a free view (see render --help)');
  }
  if (inputs.length > 1 || inputs.some(holdsMany)) return renderAllPrintout(await renderAll(inputs, options));
  return renderPrintout(await render({ ...options, capture: inputs.at(0) }));
}

/** A folder, a glob or a suite. */
function holdsMany(input: string): boolean {
  return linkStatsOf(input) ? isFolder(input) || identify(input).kind === 'suite' : /[*?[{]/.test(input);
}
