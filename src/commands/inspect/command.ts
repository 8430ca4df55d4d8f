import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { isFolder } from '../../core/folders.ts';
import {
  checkOptions,
  choice,
  type Given,
  listOf,
  numbersOf,
  option,
  path,
  text,
  toggle,
  valueType,
  wholeNumber,
} from '../../core/options.ts';
import { FileSet, outputFolder, refuseCollisions } from '../../files/outputs.ts';
import { PICTURE_KINDS } from '../../report/pictures.ts';
import { readCandidateFolder } from '../../source/candidate.ts';
import { viewName } from '../../source/game.ts';
import { frameSuffix, type InputFile, identify, pathsOfInput, stemOf } from '../../source/kinds.ts';
import { caseOptionsOf, FRAME_OPTIONS, filesReadBy, VIEW_OPTIONS } from '../../source/options.ts';
import { OUT_OPTIONS, PROGRESS_OPTIONS } from '../run-options.ts';
import { pool } from '../tasks.ts';
import type { Inspection } from './task.ts';

const point = valueType(
  z.strictObject({ x: z.int().min(0), y: z.int().min(0) }),
  'X,Y in whole pixels from the top left',
  (given) => {
    const [x, y, ...more] = numbersOf(given);
    return more.length === 0 && typeof x === 'number' && typeof y === 'number' ? { x, y } : given;
  },
);

// Only the exact rasteriser knows how a pixel came about, and the reflection is always whole.
const { raster, wholeReflection, ...EXACT_FRAME_OPTIONS } = FRAME_OPTIONS;

export const INSPECT_OPTIONS = {
  file: option('--legacy-camera-capture <file>', path, 'the same as the file argument'),
  other: option(null, path, null),
  html: option('--html', toggle, 'write a page that shows the frame draw by draw, or two frames and how they differ'),
  list: option('--list', toggle, 'list the draws, or those in which two frames differ'),
  pixel: option('--pixel <X,Y>', point, 'list every fragment that touched this pixel'),
  exportTextures: option('--export-textures', toggle, 'write the textures that the draws read as PNGs'),
  pictures: option(
    '--picture <kinds>',
    listOf(choice(PICTURE_KINDS), /[, ]+/),
    `what to write: ${PICTURE_KINDS.join(', ')} (default: all, unless something else is asked for)`,
  ),
  until: option('--until <n>', wholeNumber(0, 2 ** 31), 'stop after this draw, numbered from 0 as in the dump'),
  passes: option('--pass <names>', listOf(text, /[, ]+/), 'draw only these passes'),
  objects: option('--object <name>', listOf(text), 'draw only these objects, by name or number; may be repeated'),
  materials: option('--material <name>', listOf(text), 'draw only materials whose name contains this; may be repeated'),
  ...EXACT_FRAME_OPTIONS,
  ...VIEW_OPTIONS,
  ...OUT_OPTIONS,
  ...PROGRESS_OPTIONS,
};

export type InspectOptions = Given<typeof INSPECT_OPTIONS>;

/** Shows how a frame, or a part of it, came about: as a page, a list of draws, a pixel's history or pictures. */
export async function inspect(given: InspectOptions): Promise<Inspection> {
  const checked = checkOptions(INSPECT_OPTIONS, given);
  const { file, other, html, list = false, pixel, exportTextures, until, passes, objects, materials } = checked;
  if (other !== undefined && !html && !list) {
    throw new InputError('inspect compares two frames only with --html or --list; diff gives a verdict on them');
  }
  const { pictures = html || list || pixel || exportTextures ? [] : PICTURE_KINDS } = checked;
  const options = caseOptionsOf(checked);
  const paths = other === undefined ? [file] : [file, isFolder(other) ? drawListIn(other, file) : other];
  const named = paths.map((each) => (each === undefined ? undefined : identify(each)));
  const inputs = [...named.flatMap((each) => (each ? pathsOfInput(each) : [])), ...filesReadBy(options)];

  // A history or a list alone writes no file, so it may be asked for inside a game folder too.
  const writes = html || exportTextures || pictures.length > 0;
  const folder = writes ? outputFolder(checked.out) : '';
  const nameOf = async (each: InputFile | undefined): Promise<string> =>
    each ? stemOf(each) + frameSuffix(each, options) : viewName(options);
  const stems = writes ? await Promise.all(named.map(nameOf)) : [];
  const files = {
    ...Object.fromEntries(pictures.map((kind) => [kind, join(folder, `${stems[0]}.${kind}.png`)])),
    ...(html && { html: join(folder, `${stems.join('-vs-')}.frame.html`) }),
  };
  refuseCollisions(
    new FileSet(inputs),
    Object.entries(files).map(([name, path]) => ({ path, kind: name === 'html' ? 'html' : 'png' })),
  );
  const job = {
    paths,
    names: stems,
    options,
    pixel,
    list,
    selection: { until, passes, objects, materials },
    files,
    textures: exportTextures ? { folder: join(folder, `${stems[0]}.textures`), inputs } : undefined,
    needsReflection: checked.pictures?.includes('reflection'),
  };
  return pool.runOne('inspect', job, checked.onProgress);
}

/** The one that is named like the frame, as with `compare --candidate`. */
function drawListIn(folder: string, file: string | undefined): string {
  if (file === undefined) throw new InputError(`${folder} is a folder; name a file in it`);
  const name = stemOf(identify(file));
  const found = readCandidateFolder(folder).find(name);
  if ('path' in found && found.drawList) return found.drawList;
  throw new InputError(`${folder} is a folder, and holds no one draw list ${name}.draws.json`);
}
