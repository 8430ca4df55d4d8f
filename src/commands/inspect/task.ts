import type { ListedDifference } from '../../comparison/draws.ts';
import { InputError } from '../../core/errors.ts';
import { changeFiles } from '../../core/write.ts';
import type { DumpDraw } from '../../frame/dump-schema.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import { namesOf } from '../../game/mission/objects.ts';
import { withRenderer } from '../../gpu/drawing.ts';
import type { Rendered } from '../../gpu/rendered.ts';
import { type Point, sizeText } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import type { FrameComparison } from '../../report/frame-page/data.ts';
import { PICTURE_KINDS, type PictureKind, pictureOf } from '../../report/pictures.ts';
import { eventsOf, type PixelHistory } from '../../report/pixel-history.ts';
import { warningsBeside } from '../../source/draw-list/read.ts';
import { openStills } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { framePageOf } from './page.ts';
import { type InspectedFrame, type Selection, selectDraws } from './selection.ts';
import { type ExportedTexture, type TextureExport, textureFiles } from './textures.ts';
import { amongChosen, compareFrames } from './two-frames.ts';

/** The pictures by their kind, and the page. */
type InspectFiles = { readonly [Kind in PictureKind | 'html']?: string };

export interface InspectJob {
  /** One frame, or two that the page and the list compare. All else is of the first. */
  readonly paths: readonly (string | undefined)[];
  readonly names: readonly string[];
  readonly options: CaseOptions;
  readonly pixel: Point | undefined;
  readonly list: boolean;
  readonly selection: Selection;
  /** Where to write each, if the frame has it. */
  readonly files: InspectFiles;
  readonly textures: TextureExport | undefined;
  readonly needsReflection: boolean | undefined;
}

/** A draw as the dump has it, with its number there and the name of its blend. */
export interface ListedDraw extends DumpDraw {
  readonly draw: number;
  readonly blend: string;
}

export interface Inspection {
  readonly pixel: PixelHistory | null;
  readonly files: InspectFiles;
  /** With `list`, for one frame. */
  readonly draws?: readonly ListedDraw[];
  /** With `list`, for two. */
  readonly differences?: readonly ListedDifference[];
  /** With `exportTextures`. */
  readonly textures?: readonly ExportedTexture[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

export async function inspectTask(job: InspectJob): Promise<Inspection> {
  const { options, pixel, list, selection, files } = job;
  const { frames, comparison } = await openFrames(job);
  const [first] = frames;
  const isReflection = first.target === 'offscreen';
  const size = (isReflection && first.frame.offscreen) || first.frame;
  if (pixel && (pixel.x >= size.width || pixel.y >= size.height)) {
    const picture = isReflection ? 'the reflection' : 'the picture';
    throw new InputError(`--pixel ${pixel.x},${pixel.y} is outside ${picture}, which is ${sizeText(size)}`);
  }
  if (job.needsReflection && !first.frame.offscreen)
    throw new InputError('--picture reflection: the frame shows no reflecting water');

  const exported = job.textures && textureFiles(first, job.textures);
  const { history, pictures } = await drawFirst(first, job);
  const page = files.html && {
    kind: 'html',
    path: files.html,
    content: await framePageOf(frames, { comparison, pixel }, options.adapter),
  };
  const outputs = page ? [...pictures, page] : pictures;
  changeFiles([...outputs, ...(exported?.changes ?? [])]);

  const isUntilInReflection = first.frame.draws[selection.until ?? -1]?.target === 'offscreen';
  const subject = isUntilInReflection ? `draw ${selection.until}` : 'all that was chosen';
  const reflectionNote = `${subject} is in the reflection, so this is the reflection's own target`;
  const sharingNote = "the game's textures are in what was written; do not publish it";
  return {
    pixel: history,
    files: Object.fromEntries(outputs.map((output) => [output.kind, output.path])),
    ...(list && (comparison ? { differences: comparison.differences } : { draws: listOf(first) })),
    ...(exported && { textures: exported.textures }),
    warnings: frames.flatMap(({ warnings }) => warnings),
    notes: [
      ...frames.flatMap(({ notes }) => notes),
      ...(isReflection && (pixel || outputs.length > 0) ? [reflectionNote] : []),
      ...(page || exported ? [sharingNote] : []),
    ],
  };
}

interface Opened {
  readonly frames: readonly InspectedFrame[];
  readonly comparison: FrameComparison | undefined;
}

async function openFrames({ paths, names, options, selection }: InspectJob): Promise<Opened> {
  const stills = await openStills(paths, { ...options, wholeReflection: true });
  const compared = stills.length > 1 ? compareFrames(stills[0], stills[1]) : undefined;
  const whole = compared?.frames ?? [stills[0].frame];
  const missionObjects = stills.flatMap(({ mission }) => mission?.objects.map(namesOf) ?? []);
  const knownObjects = [...new Map(missionObjects.map((object) => [object.name, object])).values()];
  // Two frames of one name are told apart by their folders.
  const titles = names[0] === names[1] ? paths : names;
  const frames = whole.map((frame, index) => {
    const { facts, notes } = stills[index];
    const warnings = warningsBeside(stills[index], frame);
    const selected = selectDraws(frame, { ...selection, knownObjects }, whole);
    const dump = dumpOf({ frame, facts }, null);
    return { ...selected, name: titles[index] ?? '', path: paths[index], facts, dump, warnings, notes };
  });
  return { frames, comparison: compared && amongChosen(compared.comparison, frames) };
}

interface Drawn {
  readonly history: PixelHistory | null;
  readonly pictures: readonly { kind: string; path: string; content: Uint8Array }[];
}

/** A list or the textures alone need no adapter. */
async function drawFirst(inspected: InspectedFrame, { options, pixel, files }: InspectJob): Promise<Drawn> {
  const { frame, target, dump } = inspected;
  if (!pixel && !PICTURE_KINDS.some((kind) => kind in files)) return { history: null, pictures: [] };
  const { rendered, fragments } = await withRenderer(options.adapter, async (renderer) => ({
    rendered: await renderer.render(frame, { raster: 'exact', attribution: true, target }),
    fragments: pixel ? await renderer.trace(frame, pixel.x, pixel.y, target) : [],
  }));
  return {
    history: pixel
      ? { ...pixel, clearColor: frame.clearColor, fragments: eventsOf(fragments, dump), ...endOf(pixel, rendered) }
      : null,
    pictures: PICTURE_KINDS.flatMap((kind) => {
      const path = files[kind];
      const picture = path && pictureOf(kind, rendered, inspected);
      return picture ? [{ kind, path, content: encodePng(picture) }] : [];
    }),
  };
}

function endOf({ x, y }: Point, { picture, owners }: Rendered): Pick<PixelHistory, 'color' | 'owner'> {
  const at = y * picture.width + x;
  return {
    color: [...picture.pixels.subarray(4 * at, 4 * at + 3)],
    owner: owners && owners[at] >= 0 ? owners[at] : null,
  };
}

function listOf({ dump, chosen }: InspectedFrame): ListedDraw[] {
  const blends = new Map(dump.pipelines.map(({ key, blend }) => [key, blend]));
  return chosen.map((draw) => ({ draw, blend: blends.get(dump.draws[draw].pipelineKey) ?? '', ...dump.draws[draw] }));
}
