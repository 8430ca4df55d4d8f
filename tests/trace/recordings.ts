import { readFileSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package-root.ts';
import { checkFrame } from '../../src/frame/check-frame.ts';
import { readBundle } from '../../src/game/dump/bundle.ts';
import { readRecordedFrame } from '../../src/trace/recording.ts';
import { unpack } from '../../src/trace/stream/containers.ts';
import { Recorder } from '../generators/recorder.ts';
import { snappyFile } from '../generators/trace-stream.ts';
import { scratch } from '../support/scratch.ts';

export const samplePath = (name) => packagePath('tests', 'fixtures', 'recordings', name);
export const sampleBytes = (name) => readFileSync(samplePath(name));
export const sampleBundle = (name) => readBundle(sampleBytes(`${name}.bundle.zip`), name);

/** Recordings of `water.bundle.zip`, by apitrace and by its fork. */
export const AS_THE_GAME_COPIES = ['copied-by-gdi', 'copied-by-blt', 'fork/copied-by-gdi', 'fork/copied-by-blt'];

let fileCount = 0;

export function fileOf(bytes, name = `${fileCount++}.trace`) {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

/** A copy of a sample in apitrace's own container, after `edit` has changed its stream in place. */
export async function editedSample(name, edit) {
  const file = await open(samplePath(name));
  const pieces = [];
  for await (const { bytes } of unpack(file, 'snappy')) pieces.push(Buffer.from(bytes));
  await file.close();
  const stream = Buffer.concat(pieces);
  edit(stream);
  return fileOf(snappyFile(stream));
}

export const saved = (writer) => fileOf(snappyFile(writer.take()));

/** The frame that `script` draws after a clear. Whatever is read from a recording must be fit for the device. */
export async function frameOf(script, options = {}) {
  const recorder = new Recorder(options);
  recorder.clear();
  script(recorder);
  recorder.flip();
  const recorded = await readRecordedFrame(saved(recorder));
  checkFrame(recorded.frame, 'the recorded frame');
  return recorded;
}

export const causesOf = ({ omissions }) => omissions.map(({ cause }) => cause);

/** A camera at the origin that looks along z, with a right angle of view, and a triangle in front of it. */
export const PERSPECTIVE = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.25, 1, 0, 0, -1.25, 0];
export const TRIANGLE = [
  { at: [-1, -1, 2], uvs: [0, 0] },
  { at: [0, 1, 2], uvs: [0, 1] },
  { at: [1, -1, 3], uvs: [1, 0] },
];

/** Projected corners of a rectangle of pixels, as a strip. */
export const quad = ([x, y, width, height], diffuse = 0xffffffff, z = 0) =>
  [0, 1, 2, 3].map((i) => ({
    at: [x - 0.5 + (i & 1) * width, y - 0.5 + (i >> 1) * height, z, 1],
    diffuse,
    uvs: [i & 1, i >> 1],
  }));

export function drawScene(recorder) {
  recorder.transform(3, PERSPECTIVE);
  recorder.draw(TRIANGLE);
}
