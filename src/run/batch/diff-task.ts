import { decodePng, plainPng } from '../../compare/png.ts';
import { readChunks } from '../../compare/png-chunks.ts';
import { readInput } from '../../core/files.ts';
import { sameSize } from '../../core/picture.ts';
import { type Dump, parseDump } from '../../frame/dump-schema.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { readAreas } from './areas.ts';
import type { DiffItem, DiffOptions } from './diff.ts';
import { type Evidence, judge } from './judge.ts';
import { keepView } from './keep.ts';
import { readPicture } from './read-picture.ts';
import type { Errand } from './run-batch.ts';

export default async function diffTask(errand: Errand<DiffItem, DiffOptions>): Promise<Verdict> {
  const { png, dump, options } = errand;
  const [dumpA, dumpB] = dump;
  const pictures = readPictures(png, options);
  const dumps = dumpA && dumpB ? ([dumpA, dumpB].map(readDump) as [Dump, Dump]) : undefined;
  const judged = judge({ ...pictures, dumps }, options);

  const [onlyInA, onlyInB] = [0, 1].map((side) =>
    [png, dump].flatMap((paths) => (paths[1 - side] ? [] : (paths[side] ?? []))),
  );
  const unpaired = [...onlyInA.map((path) => `only in A: ${path}`), ...onlyInB.map((path) => `only in B: ${path}`)];
  const status = judged.status === 'changed' ? 'changed' : onlyInA.length > 0 ? 'missing' : 'new';
  const result = unpaired.length > 0 ? { ...judged, ...verdict(status, [...judged.reasons, ...unpaired]) } : judged;
  return result.reasons.length > 0 ? { ...result, ...(await keepView(errand, pictures)) } : result;
}

function readDump(path: string): Dump {
  return parseDump(readInput(path, 'recordBytes'), path);
}

/** Nothing for two equal files, which most pairs are. */
function readPictures([a, b]: DiffItem['png'], options: DiffOptions): Evidence {
  if (!a || !b) return { expected: a ? readPicture(a) : undefined, actual: b ? readPicture(b) : undefined };
  const [bytesA, bytesB] = [a, b].map((path) => readInput(path, 'pngBytes'));
  if (bytesA.equals(bytesB) && options.regions === undefined) {
    // Two copies of one broken file must not pass.
    readChunks(bytesA, a);
    return {};
  }
  const [expected, actual] = [decodePng(bytesA, a), decodePng(bytesB, b)];
  const areas = sameSize(expected, actual) && readAreas(options, actual, [0, 0, actual.width, actual.height]);
  return { expected, actual, expectedPng: plainPng(bytesA, a), actualPng: plainPng(bytesB, b), ...areas };
}
