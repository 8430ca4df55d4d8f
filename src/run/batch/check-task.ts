import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { ExitCode, InputError } from '../../core/errors.ts';
import { formatRecord } from '../../core/json.ts';
import type { Dump } from '../../frame/dump-schema.ts';
import { sameSize } from '../../image/picture.ts';
import { encodePngAsync } from '../../image/png.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { isBundle } from '../file-names.ts';
import { refuseToOverwrite } from '../outputs.ts';
import { openRecording } from '../recording.ts';
import type { Studio } from '../studio.ts';
import type { CheckOptions } from './check.ts';
import { type FrameFiles, frameFiles, replaceTogether } from './frame-files.ts';
import { type Golden, readGolden } from './golden.ts';
import { type Evidence, judge } from './judge.ts';
import { keepFrame, keepView } from './keep.ts';
import type { Errand } from './run-batch.ts';

/** Without a path, it is a golden that has no capture. */
type CheckErrand = Errand<{ readonly path?: string }, CheckOptions>;

const UPDATED = { updated: true, exitCode: ExitCode.Done } as const;

export default async function checkTask(errand: CheckErrand, studio: Studio): Promise<Verdict> {
  const { name, path, options } = errand;
  const files = frameFiles(options.golden, name);
  if (path === undefined) return checkOrphan(errand, files);

  const still = await (isBundle(path) ? openRecording(path, options, studio) : studio.still(path, options));
  const drawing = await studio.draw(still, options);
  const actual = drawing.rendered.picture;
  // Compared as written, since JSON has no -0.
  const text = formatRecord(drawing.dump);
  const dump: Dump = JSON.parse(text);
  const golden = readGolden(files, { text, dump });
  const expected = golden.picture;
  const pixelsAreEqual = expected && sameSize(expected, actual) && Buffer.compare(expected.pixels, actual.pixels) === 0;
  // Few cases fail, so owners are not worth asking for the first time.
  const needsOwners = expected && !pixelsAreEqual && options.raster !== 'hardware';
  const owners = needsOwners ? (await studio.draw(still, { ...options, attribution: true })).rendered.owners : null;
  const evidence = { expected, actual, owners: owners ?? undefined, draws: dump.draws };
  const result = { ...judgeGolden(golden, files, evidence, dump, options), warnings: still.warnings };
  if (result.status === 'passed') return result;

  const actualPng = await encodePngAsync(actual);
  const view = await keepView(errand, { ...evidence, actualPng });
  if (!options.update) {
    await keepFrame(errand, actualPng, text);
    return { ...result, ...view };
  }
  refuseToOverwrite(still.inputs, [files.png, files.dump]);
  replaceTogether([
    ...(pixelsAreEqual ? [] : [[files.png, actualPng] as const]),
    ...(isDeepStrictEqual(golden.dump, dump) ? [] : [[files.dump, text] as const]),
  ]);
  return { ...result, ...view, ...UPDATED };
}

function judgeGolden(
  golden: Golden,
  files: FrameFiles,
  evidence: Evidence,
  dump: Dump,
  options: CheckOptions,
): Verdict {
  if (golden.damage.length > 0) {
    if (!options.update) throw new InputError([...golden.damage, '--update replaces it'].join('\n'));
    return verdict('changed', golden.damage);
  }
  if (!golden.picture && !golden.dump) {
    return verdict('new', [options.update ? 'the golden was written' : 'there is no golden; --update writes it']);
  }
  if (golden.picture && golden.dump) return judge({ ...evidence, dumps: [golden.dump, dump] }, options);
  return verdict('changed', [`half of the golden is gone: ${golden.dump ? files.png : files.dump}`]);
}

async function checkOrphan(errand: CheckErrand, files: FrameFiles): Promise<Verdict> {
  const view = await keepView(errand, { expected: readGolden(files).picture });
  if (!errand.options.prune) {
    return { ...verdict('missing', ['the golden has no capture; --update --prune deletes it']), ...view };
  }
  for (const path of [files.png, files.dump]) rmSync(path, { force: true });
  return { ...verdict('missing', ['the golden had no capture, and was deleted']), ...view, ...UPDATED };
}
