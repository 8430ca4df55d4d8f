import * as z from 'zod';
import { ExitCode } from '../core/errors.ts';
import { count, decodeJson, validate } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { GROUPINGS } from '../explain/causes.ts';
import { FINDING_KINDS } from '../explain/kinds.ts';
import { DRAW_DIFFERENCE_KINDS } from '../frame/diff/by-geometry/differences.ts';
import { rectSchema } from '../image/regions.ts';
import { JOBS, MASK_PATH, RESULTS_SCHEMA, type Results, STATUSES, TRENDS, VIEW_PATH } from './results.ts';

const rgb = z.array(z.number()).length(3);
const lines = z.array(z.string());
const phaseError = z.object({ seconds: z.number(), meanError: z.number() });
const shardNumber = z.int().min(1).max(LIMITS.batchCases);

const causes = z.record(
  z.enum(GROUPINGS),
  z.array(z.object({ name: z.string(), pixels: count, error: count, signedError: z.int(), share: z.number() })),
);

const metrics = z.object({
  pixels: count,
  differing: count,
  bounds: rectSchema.nullable(),
  meanError: z.number(),
  meanErrorRgb: rgb,
  biasRgb: rgb,
  psnr: z.number().nullable(),
  largest: count,
  changed: count,
});

const claim = z.object({ kind: z.enum(FINDING_KINDS), text: z.string() });
const finding = claim.extend({
  share: z.number(),
  meanError: z.number(),
  remedy: lines.optional(),
  fields: z.record(z.string(), z.json()).optional(),
  object: z.string().optional(),
  summary: z.string().optional(),
  equivalentRules: lines.optional(),
  mask: z.string().regex(MASK_PATH).optional(),
});
const sharedFinding = claim.extend({
  remedy: lines.optional(),
  object: z.string().optional(),
  share: z.number(),
  cases: lines,
});
const trials = z
  .array(z.object({ rules: z.record(z.string(), z.string()), meanError: z.number(), bestIn: count.optional() }))
  .min(1);
const causeChanges = z.array(z.object({ grouping: z.enum(GROUPINGS), name: z.string(), change: z.number() }));

const caseResult = z.object({
  name: z.string(),
  status: z.enum(STATUSES),
  exitCode: z.enum(ExitCode),
  reasons: lines,
  updated: z.boolean().optional(),
  metrics: metrics.optional(),
  causes: causes.optional(),
  findings: z.array(finding).optional(),
  trials: trials.optional(),
  candidate: z
    .object({
      path: z.string(),
      reference: z.enum(['screenshot', 'render']),
      againstRender: metrics,
      renderAgainstScreenshot: metrics.optional(),
      unadjusted: metrics.optional(),
    })
    .optional(),
  baseline: z
    .object({
      trend: z.enum(TRENDS),
      meanError: z.number().optional(),
      change: z.number().optional(),
      causes: causeChanges,
    })
    .optional(),
  regions: z.array(z.object({ name: z.string(), rect: rectSchema, original_rgb: rgb, fparkan_rgb: rgb })).optional(),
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
  differences: lines.optional(),
  drawDifferences: z
    .array(z.object({ object: z.string().nullable(), kind: z.enum(DRAW_DIFFERENCE_KINDS), text: z.string() }))
    .optional(),
  hud: z
    .array(z.object({ pass: z.string(), part: z.string(), rect: z.tuple([count, count, count, count]) }))
    .optional(),
  ruleValues: z
    .array(z.object({ rule: z.string(), value: z.string(), text: z.string(), isUsed: z.boolean(), remedy: lines }))
    .optional(),
  view: z.string().regex(VIEW_PATH).optional(),
});

const resultsSchema: z.ZodType<Results> = z.object({
  schema: z.literal(RESULTS_SCHEMA),
  job: z.enum(JOBS),
  batch: z.string(),
  shard: z.object({ index: shardNumber, count: shardNumber }).nullable(),
  inputs: z.record(z.string(), z.string()).optional(),
  exitCode: z.enum(ExitCode),
  counts: z.record(z.enum(STATUSES), count),
  causes: causes.optional(),
  baseline: z
    .object({
      counts: z.record(z.enum(TRENDS), count),
      change: z.number(),
      causes: causeChanges,
      gone: lines.optional(),
    })
    .optional(),
  findings: z.array(sharedFinding).optional(),
  trials: trials.optional(),
  passedOver: lines.optional(),
  unjudged: lines.optional(),
  warnings: lines.optional(),
  cases: z.array(caseResult),
});

export function parseResults(bytes: Uint8Array, fileName: string): Results {
  return validate(resultsSchema, decodeJson(bytes, fileName), fileName);
}
