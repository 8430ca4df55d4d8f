/** The part of the library that reads and draws without writing a file. */
import * as z from 'zod';
import { remember } from '../../core/collections.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { validate } from '../../core/json.ts';
import { checkOptions, type Given, option, path, toggle } from '../../core/options.ts';
import type { Frame } from '../../frame/frame.ts';
import { listMissions as missionsIn } from '../../game/mission/mission-paths.ts';
import type { Rendered } from '../../gpu/rendered.ts';
import type { Picture } from '../../image/picture.ts';
import { encodePng as encodeTrusted } from '../../image/png.ts';
import { openGame } from '../../source/game.ts';
import { DEVICE_OPTIONS, FRAME_OPTIONS, GAME_OPTIONS, OUTPUT_OPTIONS, VIEW_OPTIONS } from '../../source/options.ts';
import { pool } from '../tasks.ts';
import type { DrawJob, ObjectInfo, RenderedFrame, SourceJob } from './task.ts';
import { NOT_SENT, RecentTexels, withOwnTexels, withTexels } from './textures.ts';

const SOURCE_OPTIONS = {
  capture: option(null, path, 'a capture, or any other file that gives a frame'),
  ...FRAME_OPTIONS,
  ...VIEW_OPTIONS,
  image: OUTPUT_OPTIONS.image,
};

const DRAW_OPTIONS = {
  ...DEVICE_OPTIONS,
  attribution: option(null, toggle, 'also find which draw owns each pixel, with the exact rasteriser'),
};

export type SourceOptions = Given<typeof SOURCE_OPTIONS>;
export type DrawFrameOptions = Given<typeof DRAW_OPTIONS>;

/** A worker process that keeps its device and its missions from call to call. It reads a mission's files only once. */
export interface Session {
  listObjects(options: SourceOptions): Promise<ObjectInfo[]>;
  /** One frame of a capture, sample, bundle or free view, as data. */
  renderFrame(options: SourceOptions): Promise<RenderedFrame>;
  /** Draws a frame of the program's own making. */
  drawFrame(frame: Frame, options?: DrawFrameOptions): Promise<Rendered>;
  /** Ends the process, once the calls made so far are answered. */
  close(): Promise<void>;
}

export function openSession(): Session {
  const worker = pool.connect();
  const jobOf = (given: SourceOptions): SourceJob => {
    const { capture, ...options } = checkOptions(SOURCE_OPTIONS, given);
    return { path: capture, options };
  };
  let isClosed = false;
  /** A call of `drawFrame` may send twice, so closing waits for the whole of it. */
  let drawing = Promise.resolve();
  // A further call would start a new process, which nothing would end.
  const open = (): typeof worker => {
    if (isClosed) throw new InputError('the session is closed; open another');
    return worker;
  };
  // The program may change the texels that it gets or gives, so it never shares an array with this.
  const recent = new RecentTexels();

  const renderFrame: Session['renderFrame'] = async (given) => {
    const known = recent.all();
    const sent = await open().run('renderFrame', { ...jobOf(given), held: new Set(known.keys()) });
    const used = new Map<string, Uint8Array>();
    const frame = withTexels(sent.frame, (texels, hash) =>
      remember(used, hash, () => known.get(hash) ?? new Uint8Array(texels)),
    );
    recent.add(used);
    return { ...sent, frame: withOwnTexels(frame), dump: JSON.parse(sent.dump) };
  };

  const drawFrame: Session['drawFrame'] = async (whole, given = {}) => {
    const [connection, options] = [open(), checkOptions(DRAW_OPTIONS, given)];
    const known = recent.all();
    const used = new Map<string, Uint8Array>();
    const omitted = new Set<string>();
    const frame = withTexels(whole, (texels, hash) => {
      const kept = known.get(hash);
      const isKnown = kept !== undefined && (kept === texels || Buffer.compare(kept, texels) === 0);
      const own = isKnown ? kept : new Uint8Array(texels);
      used.set(hash, own);
      if (isKnown) omitted.add(hash);
      return isKnown ? NOT_SENT : own;
    });
    const send = (job: Omit<DrawJob, 'options'>): Promise<Rendered | null> =>
      connection.run('drawFrame', { ...job, options }).catch(refuseUnsent);
    const rendered = (await send({ frame, omitted })) ?? (await send({ frame: whole, omitted: new Set() }));
    recent.add(used);
    return rendered as Rendered;
  };

  return {
    listObjects: async (given) => open().run('listObjects', jobOf(given)),
    renderFrame,
    drawFrame(frame, given) {
      const call = drawFrame(frame, given);
      drawing = Promise.allSettled([drawing, call]).then(() => {});
      return call;
    },
    async close() {
      isClosed = true;
      await drawing;
      return worker.close();
    },
  };
}

/** A frame is checked in the worker, which one that holds a function never reaches. */
function refuseUnsent(error: unknown): never {
  const cause = messageOf(error);
  throw cause.endsWith('could not be cloned.') ? new InputError(`the frame must be plain data: ${cause}`) : error;
}

async function inSession<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
  const session = openSession();
  try {
    return await work(session);
  } finally {
    await session.close();
  }
}

export const listObjects: Session['listObjects'] = (options) => inSession((session) => session.listObjects(options));
export const renderFrame: Session['renderFrame'] = (options) => inSession((session) => session.renderFrame(options));
export const drawFrame: Session['drawFrame'] = (frame, options) =>
  inSession((session) => session.drawFrame(frame, options));

/** Paths from the game's root. A mission's place in the list, from 1, also names it. */
export async function listMissions(given: Given<typeof GAME_OPTIONS> = {}): Promise<string[]> {
  return missionsIn((await openGame(checkOptions(GAME_OPTIONS, given))).folder);
}

const pictureSchema = z
  .object({
    width: z.int().min(1),
    height: z.int().min(1),
    pixels: z.union([z.instanceof(Uint8Array), z.instanceof(Uint8ClampedArray)]),
  })
  .refine(({ width, height, pixels }) => pixels.length === 4 * width * height, 'expected four bytes for each pixel');

/** Opaque 8-bit RGB. Equal pixels give equal bytes. */
export function encodePng(picture: Picture): Uint8Array {
  validate(pictureSchema, picture, 'the picture');
  return encodeTrusted(picture);
}
