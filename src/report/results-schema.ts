/** Stored results: one schema, from which their types and `schemas/results.schema.json` follow. */

import * as z from 'zod';
import { REASON_CODES, type Reason, STATUSES } from '../comparison/reasons.ts';
import { ROOT_CAUSE_KINDS } from '../comparison/root-causes.ts';
import { ExitCode } from '../core/errors.ts';
import { count, decodeJson, validate } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { GROUPINGS } from '../explain/causes.ts';
import { type Finding, findingText } from '../explain/findings.ts';
import { FINDING_KINDS } from '../explain/kinds.ts';
import { DRAW_DIFFERENCE_KINDS } from '../frame/diff/by-geometry/differences.ts';
import { rectSchema } from '../image/regions.ts';
import { SCREENSHOT_FIT_KINDS } from '../image/screenshot-fit.ts';
import { JOBS, MASK_PATH, RESULTS_SCHEMA, TRENDS, VIEW_PATH } from './terms.ts';

const rgb = z.array(z.number()).length(3);
const lines = z.array(z.string());
const phaseError = z.object({ seconds: z.number(), meanError: z.number() });
const shardNumber = z.int().min(1).max(LIMITS.batchCases);

const causes = z
  .record(
    z.enum(GROUPINGS),
    z.array(z.object({ name: z.string(), pixels: count, error: count, signedError: z.int(), share: z.number() })),
  )
  .meta({ id: 'causes', description: 'the same error split three ways, largest first' });

const metrics = z
  .object({
    pixels: count.describe('those that no mask leaves out'),
    differing: count,
    bounds: rectSchema.nullable(),
    meanError: z.number(),
    meanErrorRgb: rgb,
    biasRgb: rgb.describe('actual less expected'),
    psnr: z.number().nullable().describe('in dB; null for equal pictures'),
    largest: count,
    changed: count.describe('the pixels that pixelmatch takes to be visibly changed'),
  })
  .meta({ id: 'metrics', description: 'in levels of 0 to 255' });

const reason = z.object({
  code: z.enum(REASON_CODES),
  subject: z.string().optional().describe('what it is about, such as an object or a limit'),
  figures: z.record(z.string(), z.number()).optional(),
  detail: z.string().optional().describe('for people; its wording may change'),
  isNote: z.boolean().optional().describe('it did not decide the status'),
});

/** `rootCauseTitle` and `rootCauseText` put one in words. */
const rootCause = z.object({
  kind: z
    .enum(ROOT_CAUSE_KINDS)
    .describe(
      'what was edited. "removed" is an object that is gone, and "case" is the camera, clocks, seed or save of a case. "other" is what no edit explains, an error, or a golden that is new or missing',
    ),
  name: z.string().describe('such as "oak #7" or "bark.0"; of a sky its mission, and of the kind "other" a sentence'),
  mission: z.string().optional().describe('of an object, since each mission numbers its own'),
  detail: z.string().optional().describe('how it changed, such as "moved by (2, 0, 0)"; for people'),
  accept: z
    .string()
    .optional()
    .describe(
      'the NAME for this cause alone, such as "texture:bark.0" or "object:oak #7@demo.01". Add --update, and --accept NAME for each cause, to the command that was run; a shell needs quotes round it. Absent for the kind "other", which cannot be accepted',
    ),
  acceptedBy: lines.optional().describe("those of this run's --accept names that fit it"),
});

const claim = z.object({
  kind: z.enum(FINDING_KINDS),
  text: z.string(),
  share: z.number().describe('the part of the error that it removes'),
  remedy: lines.optional().describe('the arguments that apply it'),
  object: z.string().optional(),
});
const finding = claim.extend({
  meanError: z.number().describe('with its remedy and those before it'),
  fields: z.record(z.string(), z.unknown()).optional().describe('the remedy as fields of a suite'),
  summary: z.string().optional().describe('of an overlay: the text without its places'),
  equivalentRules: lines.optional().describe('other values of rules that fit as well'),
  mask: z.string().regex(MASK_PATH).optional(),
});

const trial = z.object({
  rules: z.record(z.string(), z.string()),
  meanError: z.number().describe("over a batch, the mean of the frames' mean errors"),
  bestIn: count.optional().describe('over a batch, the frames that it fits best, of those in which the rules matter'),
});
const trials = z.array(trial).min(1).describe('of --try, best first');

const causeChange = z.object({
  grouping: z.enum(GROUPINGS),
  name: z.string(),
  change: z.number().describe('how much more of the mean error lies there than in the baseline, in levels'),
});

const caseBaseline = z.object({
  trend: z.enum(TRENDS).describe('new if the baseline did not measure it'),
  meanError: z.number().optional().describe('in the baseline'),
  change: z.number().optional().describe('now less then: above 0 it got worse'),
  caveats: lines.optional().describe('how the baseline was measured otherwise, which makes the change say little'),
  causes: z.array(causeChange).describe('the largest changes, either way, first'),
});

const batchBaseline = z.object({
  counts: z.record(z.enum(TRENDS), count),
  change: z.number().describe('a mean over the cases that both runs measured'),
  causes: z.array(causeChange),
  gone: lines.optional().describe('cases that the baseline measured and this run does not have'),
});

const candidate = z
  .object({
    path: z.string(),
    reference: z.enum(['screenshot', 'render']).describe('our render where there is no screenshot'),
    againstRender: metrics,
    renderAgainstScreenshot: metrics.optional(),
    unadjusted: metrics.optional().describe("against the screenshot, where the case's own metrics are adjusted"),
  })
  .describe("with it, the case's metrics, causes and findings are of the candidate against its reference");

const located = z
  .object({
    text: z.string().describe('the kind of view, for people'),
    eye: z.array(z.number()),
    lookAt: z.array(z.number()),
    fovDegrees: z.number(),
    atmosphereSeconds: z.number(),
    score: z.number().describe("the correlation of its detail with the screenshot's"),
    rivalScore: z.number().describe('that of the best camera elsewhere'),
  })
  .describe('the camera that was found for a screenshot with no capture');

const caseResult = z
  .object({
    name: z.string().describe('unique in its batch, with / between folders'),
    status: z.enum(STATUSES),
    exitCode: z.enum(ExitCode),
    reasons: lines.describe('a few lines, the root cause first'),
    reasonCodes: z.array(reason).optional().describe('the same as data, one for each line; absent before 0.3.0'),
    rootCauses: z
      .array(rootCause)
      .optional()
      .describe('of a changed golden: all that reach it. --accept rewrites it only if each of them is accepted'),
    updated: z.boolean().optional().describe('the golden was written or removed, so the case does not fail'),
    metrics: metrics.optional().describe('absent where the pictures are equal files, or differ in size'),
    adjusted: z
      .object({ side: z.enum(['expected', 'actual']), flags: lines, unadjusted: metrics })
      .optional()
      .describe('the picture that flags such as --gamma changed before it was measured, and the metrics without them'),
    causes: causes.optional().describe('the ten largest of each grouping'),
    findings: z.array(finding).optional().describe('why the pictures differ; empty for equal pictures'),
    trials: trials.optional(),
    candidate: candidate.optional(),
    baseline: caseBaseline.optional(),
    regions: z.array(z.object({ name: z.string(), rect: rectSchema, original_rgb: rgb, fparkan_rgb: rgb })).optional(),
    screenshotFit: z
      .object({ kind: z.enum(SCREENSHOT_FIT_KINDS), rect: rectSchema, size: z.object({ width: count, height: count }) })
      .optional(),
    located: located.optional(),
    fit: phaseError
      .extend({
        clarity: z.enum(['clear', 'broad', 'ambiguous']),
        withinSeconds: z.number(),
        runnerUp: phaseError.nullable(),
      })
      .optional(),
    coverage: z.record(z.string(), count).optional(),
    warnings: lines.optional(),
    notes: lines.optional(),
    differences: lines.optional().describe('the first differences between the dumps'),
    drawDifferences: z
      .array(z.object({ object: z.string().nullable(), kind: z.enum(DRAW_DIFFERENCE_KINDS), text: z.string() }))
      .optional()
      .describe('from a recording or a draw list'),
    hud: z
      .array(z.object({ pass: z.string(), part: z.string(), rect: z.tuple([count, count, count, count]) }))
      .optional()
      .describe("the recording's draws that belong to the game's interface, and are not compared"),
    ruleValues: z
      .array(z.object({ rule: z.string(), value: z.string(), text: z.string(), isUsed: z.boolean(), remedy: lines }))
      .optional()
      .describe('the values of rules that the recording shows'),
    view: z.string().regex(VIEW_PATH).optional().describe('the file with its pictures for the HTML report'),
  })
  .transform((stored) => ({ ...stored, reasonCodes: stored.reasonCodes ?? codesOfText(stored) }));

export const resultsSchema = z.object({
  schema: z.literal(RESULTS_SCHEMA),
  job: z.enum(JOBS),
  batch: z.string().describe('a hash of the names and options of the whole batch, which its shards have in common'),
  shard: z.object({ index: shardNumber, count: shardNumber }).nullable(),
  inputs: z.record(z.string(), z.string()).optional().describe('in a shard: a hash of each kind of file that is read'),
  exitCode: z.enum(ExitCode),
  counts: z.record(z.enum(STATUSES), count),
  rootCauses: z
    .array(rootCause.extend({ cases: lines.describe('the names of the cases that it reaches') }))
    .optional()
    .describe(
      'each once, the one with most cases first. A case with reasons and no causes of its own stands under its first reason, as the kind "other"',
    ),
  accept: lines.optional().describe("this run's --accept names"),
  causes: causes.optional(),
  baseline: batchBaseline.optional(),
  findings: z
    .array(claim.extend({ cases: lines }))
    .optional()
    .describe('what most frames share, largest first'),
  trials: trials.optional(),
  passedOver: lines.optional().describe('files that were found among the inputs and are no case'),
  unjudged: lines.optional().describe('goldens whose captures this run did not ask for'),
  warnings: lines.optional(),
  cases: z.array(caseResult).describe('worst first'),
});

type Frozen<Value> = Value extends object ? { readonly [Key in keyof Value]: Frozen<Value[Key]> } : Value;
type Stored<Schema extends z.ZodType> = Frozen<z.output<Schema>>;

export type Results = Stored<typeof resultsSchema>;
export type CaseResult = Stored<typeof caseResult>;
/** What a case's task gives. */
export type CaseOutcome = Omit<CaseResult, 'name'>;
export type SharedRootCause = NonNullable<Results['rootCauses']>[number];
export type RuleTrial = Stored<typeof trial>;
export type CauseChange = Stored<typeof causeChange>;
export type CaseBaseline = Stored<typeof caseBaseline>;
export type BatchBaseline = Stored<typeof batchBaseline>;
export type CandidateResult = Stored<typeof candidate>;

/** Results of 0.1.0 and 0.2.0 have no codes. Their text stays, and only a first finding is told from the rest. */
function codesOfText({ reasons, findings }: { reasons: string[]; findings?: Finding[] }): Reason[] {
  return reasons.map((text) =>
    findings?.[0] && text === findingText(findings[0])
      ? { code: 'finding', subject: findings[0].kind, detail: text }
      : { code: 'text', subject: text },
  );
}

export function parseResults(bytes: Uint8Array, fileName: string): Results {
  return validate(resultsSchema, decodeJson(bytes, fileName), fileName);
}
