import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { packagePath } from '../../../src/core/package-root.ts';
import { demoFiles } from '../../../src/demo/game.ts';
import { SavedClass, writeSav } from '../../../src/demo/writers/sav.ts';
import { parseGroundPlan } from '../../../src/game/formats/bas.ts';
import { parseControlPoints } from '../../../src/game/formats/cpt.ts';
import { parseControl } from '../../../src/game/formats/ctl.ts';
import { parseAssembly, parsePrototype } from '../../../src/game/formats/dat.ts';
import { parseEffect } from '../../../src/game/formats/fxid.ts';
import { parseLand } from '../../../src/game/formats/land.ts';
import { parseMat0 } from '../../../src/game/formats/mat0.ts';
import { parseMesh } from '../../../src/game/formats/msh.ts';
import { type NresEntry, parseNres, sourceOf, typeName } from '../../../src/game/formats/nres.ts';
import { parseSave } from '../../../src/game/formats/sav.ts';
import { parseSke } from '../../../src/game/formats/ske.ts';
import { parseTexm } from '../../../src/game/formats/texm.ts';
import { parseTma } from '../../../src/game/formats/tma.ts';
import { parseWaveSeconds } from '../../../src/game/formats/wave.ts';
import { parseWear } from '../../../src/game/formats/wear.ts';
import { FILE, REFUSAL, u16, u32 } from './bytes.ts';

// FUZZ_SEED and FUZZ_RUNS take this further than the quick, fixed part that CI runs.

interface Sample {
  /** A file's path, or an archive's path and an entry's type, such as `static.rlb:MESH`. */
  readonly label: string;
  readonly bytes: Uint8Array;
  readonly entry?: NresEntry;
}

const READERS: [string, RegExp, (sample: Sample) => unknown][] = [
  ['NRes', /\.(lib|rlb)$/, ({ bytes }) => parseNres(sourceOf(bytes), FILE)],
  ['Texm', /:Texm$/, ({ bytes }) => parseTexm(bytes, FILE)],
  ['WEAR', /(:WEAR|\.wea)$/, ({ bytes }) => parseWear(bytes, FILE)],
  ['MAT0', /:MAT0$/, ({ bytes, entry }) => entry && parseMat0(bytes, FILE, undefined, entry)],
  ['MSH', /:MESH$/, ({ bytes }) => parseMesh(bytes, FILE)],
  ['Land.msh', /Land\.msh$/, ({ bytes }) => parseLand(bytes, FILE)],
  ['data.tma', /\.tma$/, ({ bytes }) => parseTma(bytes, FILE)],
  ['prototypes', /objects\.rlb:/, ({ bytes }) => parsePrototype(bytes, FILE)],
  ['.dat', /\.dat$/, ({ bytes }) => parseAssembly(bytes, FILE)],
  ['.ctl', /:CTLD$/, ({ bytes }) => parseControl(bytes, FILE)],
  ['.bas', /:BASE$/, ({ bytes }) => parseGroundPlan(bytes, FILE)],
  ['.cpt', /:CTPT$/, ({ bytes }) => parseControlPoints(bytes, FILE)],
  ['FXID', /:FXID$/, ({ bytes }) => parseEffect(bytes, FILE)],
  ['sky.ske', /\.ske$/, ({ bytes }) => parseSke(bytes, FILE)],
  ['SWAV', /:SWAV$/, ({ bytes }) => parseWaveSeconds(bytes, FILE)],
  ['.sav', /\.sav$/, ({ bytes }) => parseSave(bytes, FILE)],
];

const PARTS = [1, 2, 3].map((id) => ({ prototype: 'gun', id, parent: id - 1, attach: 1 }));
const SAVES = Object.entries(SavedClass).map(([name, savedClass]) => ({
  label: `${name}.sav`,
  bytes: writeSav({
    missionFolder: 'missions/a/',
    objects: [PARTS, undefined].map((parts) => ({ class: savedClass, prototype: 'hull', parts })),
  }),
}));

/** Larger samples make slower cases, not different ones. */
const LARGEST_SAMPLE = 200_000;
const CASES_PER_RUN = 4;

const SAMPLES = [
  ...installFiles(),
  ...SAVES,
  ...[...demoFiles()].map(([label, produce]) => ({ label, bytes: produce() })),
]
  // These two are not archives, in a real install either.
  .filter(({ label }) => !/gamefont|sprites/.test(label))
  .flatMap((file) => [file, ...entriesOf(file)]);

function installFiles(): Sample[] {
  const root = packagePath('tests', 'fixtures', 'install');
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => /\.[a-z]{3}$/.test(path));
  return paths.sort().map((label) => ({ label, bytes: readFileSync(join(root, label)) }));
}

function entriesOf({ label, bytes }: Sample): Sample[] {
  if (!/\.(lib|rlb)$/.test(label)) return [];
  return parseNres(sourceOf(bytes), label).map((entry) => ({
    label: `${label}:${typeName(entry)}`,
    bytes: bytes.subarray(entry.offset, entry.offset + entry.size),
    entry,
  }));
}

const EDGE_VALUES = [
  0, 1, 2, 0xff, 0x7fff, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000, 0x7fc00000,
];

/** Counts and offsets gather where a file starts, where it ends, and where its members start. */
function mutation(bytes: Uint8Array): fc.Arbitrary<{ at: number; patch: Uint8Array }> {
  const isContainer = Buffer.from(bytes.subarray(0, 4)).toString() === 'NRes';
  const members = isContainer ? parseNres(sourceOf(bytes), FILE).map(({ offset }) => offset) : [];
  const near = (start: fc.Arbitrary<number>, reach: number) =>
    fc.tuple(start, fc.nat(reach / 2)).map(([at, words]) => at + 2 * words);
  const edge = fc.constantFrom(...EDGE_VALUES);
  return fc.record({
    at: fc.oneof(
      fc.nat(bytes.length),
      near(fc.constant(0), 32),
      near(fc.constantFrom(0, ...members), 160),
      near(fc.constant(Math.max(0, bytes.length - 1024)), 1024),
    ),
    patch: fc.oneof(
      edge.map((value) => u32(value)),
      edge.map((value) => u16(value)),
      fc.uint8Array({ minLength: 1, maxLength: 4 }),
    ),
  });
}

function mutants(sample: Sample): fc.Arbitrary<Sample> {
  const { length } = sample.bytes;
  const newLength = fc.oneof(
    { arbitrary: fc.constant(length), weight: 5 },
    { arbitrary: fc.nat(length + 8), weight: 1 },
  );
  return fc.tuple(fc.array(mutation(sample.bytes), { maxLength: 3 }), newLength).map(([mutations, size]) => {
    const bytes = new Uint8Array(length + 2048);
    bytes.set(sample.bytes);
    for (const { at, patch } of mutations) bytes.set(patch, at);
    return { ...sample, bytes: bytes.subarray(0, size) };
  });
}

/** The memory held by the typed arrays of a result, which is where a forged count would cost most. */
function bytesHeld(result: unknown): number {
  const arrays = Object.values(Object(result)).filter((member) => ArrayBuffer.isView(member));
  return arrays.reduce((sum, array) => sum + array.buffer.byteLength, 0);
}

test.each(READERS)('%s: every file of the sample install and the built-in game is read', (_, labels, read) => {
  const samples = SAMPLES.filter(({ label }) => labels.test(label));
  expect(samples.length).toBeGreaterThan(1);
  for (const sample of samples) expect(read(sample), sample.label).toBeDefined();
});

test.each(READERS)(
  '%s: a damaged file is read in memory bounded by its size, or refused by name and offset',
  (_, labels, read) => {
    const samples = SAMPLES.filter(({ label, bytes }) => labels.test(label) && bytes.length <= LARGEST_SAMPLE);
    const outcomes = new Set<string>();
    const check = (mutant: Sample) => {
      try {
        const held = bytesHeld(read(mutant));
        outcomes.add('read');
        return held <= 4 * mutant.bytes.length;
      } catch (error) {
        if (!(error instanceof InputError && REFUSAL.test(error.message))) throw error;
        outcomes.add('refused');
        return true;
      }
    };
    const numRuns = CASES_PER_RUN * (fc.readConfigureGlobal().numRuns ?? 1);
    fc.assert(fc.property(fc.oneof(...samples.map(mutants)), check), { numRuns });
    expect([...outcomes].sort()).toEqual(['read', 'refused']);
  },
);
