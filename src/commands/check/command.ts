import { relative } from 'node:path';
import { checkStrictness, TOLERANCE_NEEDS_HARDWARE } from '../../comparison/policy.ts';
import { InputError } from '../../core/errors.ts';
import { faultOfName } from '../../core/file-names.ts';
import { statsOf } from '../../core/files.ts';
import { Disk, filesIn } from '../../core/folders.ts';
import {
  type Checked,
  checkInputs,
  checkOptions,
  type Given,
  listOf,
  option,
  path,
  text,
  toggle,
} from '../../core/options.ts';
import { removeAbandoned } from '../../core/write.ts';
import { goldenFiles, ownerRecord, readGoldenFolder } from '../../files/golden-folder.ts';
import { GoldenPairing, type Leftover, type PairedCase } from '../../files/golden-pairing.ts';
import { hasLimit } from '../../image/tolerance.ts';
import {
  type BadInput,
  badInput,
  collectCases,
  filesOf,
  isView,
  optionsOf,
  refuseSharedNames,
  unusedFieldWarnings,
} from '../../source/cases.ts';
import { FRAME_OPTIONS, GOLDEN_OPTIONS, STRICTNESS_OPTIONS, TOLERANCE_OPTIONS } from '../../source/options.ts';
import { type Reported, Reports } from '../batch/reports.ts';
import { type BatchItem, runBatch } from '../batch/run-batch.ts';
import { BATCH_OPTIONS } from '../run-options.ts';

export const CHECK_OPTIONS = {
  golden: option('--golden <dir>', path, 'the folder of goldens (required)'),
  update: option('--update', toggle, 'write the goldens that are new or changed'),
  accept: option(
    '--accept <name>',
    listOf(text),
    'with --update, write only the goldens whose every cause is so named: an object, material, texture, rule or other; may be repeated',
  ),
  prune: option('--prune', toggle, 'with --update, delete the goldens whose cases are known to be gone'),
  ...GOLDEN_OPTIONS,
  ...STRICTNESS_OPTIONS,
  ...TOLERANCE_OPTIONS,
  ...FRAME_OPTIONS,
  ...BATCH_OPTIONS,
};

export type CheckOptions = Given<typeof CHECK_OPTIONS> & { readonly golden: string };

type CheckSettings = Checked<typeof CHECK_OPTIONS> & { readonly golden: string };

/** Draws what is given as files, folders, globs or suites, and holds each frame to its golden. */
export async function check(inputs: readonly string[], given: CheckOptions): Promise<Reported> {
  const reports = Reports.open('check', inputs, given);
  const { golden, ...checked } = checkOptions(CHECK_OPTIONS, given);
  const { update = false, prune = false, accept } = checked;
  if (golden === undefined) throw new InputError('--golden DIR is required');
  if (prune && !update) throw new InputError('--prune needs --update');
  if (accept && !update) throw new InputError('--accept needs --update');
  if (statsOf(golden)?.isFile()) throw new InputError(`--golden ${golden} is a file; expected a folder`);
  const options = { ...checked, golden };
  checkStrictness(options);

  const batch = collectCases(checkInputs(inputs), options);
  const pairing = new GoldenPairing(batch, readGoldenFolder(golden));
  const cases = pairing.cases(update);
  refuseSharedNames(cases);
  const disk = new Disk();
  const items = cases.map((each) => itemOf(each, options, disk));
  // A bundle may have been drawn with either, which only its task finds out.
  if (items.some(({ file, options: own }) => file?.kind === 'capture' && hasLimit(own) && own.raster !== 'hardware')) {
    throw new InputError(TOLERANCE_NEEDS_HARDWARE);
  }
  // After a mistyped argument, its goldens would only seem to have lost their captures.
  const leftovers = batch.isComplete ? pairing.leftovers(cases, inputs) : [];
  const spoilt = leftovers.filter(({ state, golden }) => state === 'spoilt' || golden.fault);
  const judged = leftovers.filter((each) => !spoilt.includes(each));
  if (update) removeAbandoned(golden, filesIn(golden, { withHidden: true, followLinks: false }));
  return runBatch(
    reports,
    {
      command: 'check',
      items,
      leftovers: judged.filter(({ state }) => state !== 'elsewhere').map((each) => leftoverItem(each, options)),
      inputs: [golden, ...inputs],
      errors: [...batch.errors, ...spoilt.map(errorOf)],
      passedOver: batch.passedOver,
      unjudged: judged.filter(({ state }) => state === 'elsewhere').map((each) => each.golden.name),
      warnings: unusedFieldWarnings(cases, CHECK_OPTIONS, 'check'),
      accept,
      settings: { update, prune, accept },
    },
    options,
  );
}

function itemOf(paired: PairedCase, given: CheckSettings, disk: Disk): BatchItem<'check'> {
  const { name, file, golden, belongsTo, rival } = paired;
  const { update = false } = given;
  const options = optionsOf(paired, CHECK_OPTIONS, given);
  const files = golden?.files ?? goldenFiles(given.golden, name);
  const badName = !golden && update && faultOfName(name);
  const fault = badName
    ? `"${name}" cannot name a golden on every system: ${badName}. Rename the capture, or name it in a suite`
    : golden?.fault;
  return {
    name,
    file,
    options,
    inputs: filesOf(paired, { ...options, ...paired.suite?.options }),
    // Shards that update may do so at the same time.
    goldens: update ? [] : [files.png, files.dump],
    outputs: update ? Object.values(files) : [],
    job: {
      files,
      capture: {
        path: file.path,
        isView: isView(paired),
        update,
        accept: given.accept,
        fault,
        record: update && !belongsTo ? ownerRecord(files, paired, disk) : undefined,
        belongsTo: belongsTo && shortPath(belongsTo),
        rival,
      },
    },
  };
}

function leftoverItem(
  { golden: { name, files, owner }, state, capture }: Leftover,
  { update, prune = false }: CheckSettings,
): BatchItem<'check'> {
  const droppedFrom = state === 'dropped' && owner?.suite ? shortPath(owner.suite) : undefined;
  const isGone = state === 'gone' || state === 'dropped';
  const leftover = { capture: capture && shortPath(capture), isGone, droppedFrom, prune };
  return {
    name,
    options: {},
    inputs: [],
    goldens: update ? [] : [files.png, files.dump],
    outputs: prune && isGone ? Object.values(files) : [],
    job: { files, leftover },
  };
}

function errorOf({ golden, capture = '' }: Leftover): BadInput {
  const cause = `${shortPath(capture)} has a golden, and is no longer a capture or a suite`;
  return badInput(golden.name, golden.fault ?? cause);
}

function shortPath(place: string): string {
  return relative('.', place);
}
