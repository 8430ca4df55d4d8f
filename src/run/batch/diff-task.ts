import { readInput } from '../../core/files.ts';
import { type Dump, parseDump } from '../../frame/dump-schema.ts';
import { sameSize } from '../../image/picture.ts';
import { decodePng, plainPng } from '../../image/png.ts';
import { readChunks } from '../../image/png-chunks.ts';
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
  const dumps = dumpA && dumpB ? ([readDump(dumpA), readDump(dumpB)] as const) : undefined;
  const judged = judge({ ...pictures, dumps }, options);

  const onlyInA = [png, dump].flatMap(([a, b]) => (a && !b ? [`only in A: ${a}`] : []));
  const onlyInB = [png, dump].flatMap(([a, b]) => (b && !a ? [`only in B: ${b}`] : []));
  const unpaired = [...onlyInA, ...onlyInB];
  const statusIfAlike = onlyInA.length > 0 ? 'missing' : 'new';
  const status = judged.status === 'changed' ? 'changed' : statusIfAlike;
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
