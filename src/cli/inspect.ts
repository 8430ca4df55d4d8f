import { type Command, InvalidArgumentError, Option } from 'commander';
import { PASSES, type Pass } from '../game/draw/pipelines.ts';
import type { Point } from '../image/picture.ts';
import type { InspectOptions } from '../run/inspect/inspect.ts';
import { PICTURE_KINDS, type PictureKind } from '../run/inspect/pictures.ts';
import {
  addAdapterFlag,
  addExample,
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
import { describeHistory } from './pixel-history.ts';

interface InspectFlags extends SceneFlags, Pick<InspectOptions, 'size' | 'pixel' | 'until' | 'out'> {
  readonly legacyCameraCapture?: string;
  readonly pass?: readonly Pass[];
  readonly object?: readonly string[];
  readonly material?: readonly string[];
  readonly picture?: readonly PictureKind[];
  readonly json?: boolean;
}

function point(text: string): Point {
  const match = /^(\d+)[, ] ?(\d+)$/.exec(text);
  if (match) return { x: Number(match[1]), y: Number(match[2]) };
  throw new InvalidArgumentError('Expected X,Y in whole pixels from the top left.');
}

/** Takes several values, by commas or by being repeated. */
function listOption(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text, earlier: readonly string[] = []) => {
    const values = text.split(/[, ]+/);
    if (values.every((value) => choices.includes(value))) return [...earlier, ...values];
    throw new InvalidArgumentError(`Expected any of ${choices.join(', ')}.`);
  });
}

export function registerInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('explain a pixel, or draw part of a frame with its depth, draw ids and overdraw')
    .argument('[file]', 'a capture, NAME.sample.json or NAME.bundle.zip; without one the camera flies free')
    .option('--legacy-camera-capture <file>', 'the same as the file argument', nonEmpty)
    .option('--pixel <X,Y>', 'list every fragment that touched this pixel', point)
    .addOption(listOption('--picture <kinds>', 'what to write (default: all, or none with --pixel)', PICTURE_KINDS))
    .option('--until <n>', 'stop after this draw, numbered from 0 as in the dump', wholeNumber(0, 2 ** 31))
    .addOption(
      listOption(
        '--pass <names>',
        'draw only these passes',
        PASSES.filter((pass) => pass !== 'reflection'),
      ),
    )
    .option('--object <name>', 'draw only objects whose name contains this; may be repeated', repeatable)
    .option('--material <name>', 'draw only materials whose name contains this; may be repeated', repeatable)
    .option('--size <WxH>', 'of a free flight (default: 1280x720)', size);
  addExample(
    addJsonFlag(addOutFlag(addSceneFlags(addAdapterFlag(command)))),
    'inspect captures/noon.json --pixel 480,300',
    'inspect out/noon.bundle.zip --pass opaque,shadow --picture color,draw-id',
  ).action(run);
}

async function run(file: string | undefined, flags: InspectFlags, command: Command): Promise<void> {
  const { legacyCameraCapture, pass, object, material, picture, json, ...options } = optionsOf(flags);
  if (file !== undefined && legacyCameraCapture !== undefined) command.error('error: inspect takes one file');
  const { inspect } = await import('../run/inspect/inspect.ts');
  const inspection = await inspect({
    ...options,
    file: file ?? legacyCameraCapture,
    passes: pass,
    objects: object,
    materials: material,
    pictures: picture,
  });
  noteWarnings(inspection.warnings);
  const written = Object.values(inspection.files).map((path) => `wrote ${path}`);
  const lines = inspection.pixel ? [describeHistory(inspection.pixel), ...written] : written;
  finish({ value: inspection, text: lines.join('\n') }, json);
}
